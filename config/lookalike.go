package config

import (
	"fmt"
	"strings"
)

// lookalikes come with pasting from a page or a chat, or with a Chinese keyboard. YAML's own errors name none of them.
var lookalikes = []struct{ text, cause string }{
	{"```", "a ``` of Markdown; remove that line"},
	{"\u00a0", "a no-break space; type a plain one"},
	{"\u3000", "a full-width space; type a plain one"},
	{"：", "a full-width colon; type a plain one and a space"},
}

// NameLookalike adds to the error of a YAML file the first line that, outside a comment, only looks like YAML.
func NameLookalike(err error, text []byte) error {
	if err == nil {
		return nil
	}
	number := 0
	for line := range strings.Lines(string(text)) {
		number++
		code, _, _ := strings.Cut(line, "#")
		for _, l := range lookalikes {
			if strings.Contains(code, l.text) {
				return fmt.Errorf("%w (line %d has %s)", err, number, l.cause)
			}
		}
	}
	return err
}
