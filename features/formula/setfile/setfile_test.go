package setfile_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/dailyalpha/dailyalpha/features/formula/setfile"
	"github.com/dailyalpha/dailyalpha/internal/must"
)

const (
	head  = "sets:\n  mine:\n"
	start = head + "    features:\n"
	sound = start + "      a: $close\n"
)

func parse(text string) ([]*setfile.Definition, error) {
	return setfile.Parse("f.yaml", []byte(text), setfile.Rules{Taken: []string{"taken"}, Exposures: []string{"industry", "size"}})
}

var faults = map[string][2]string{
	start + "      a: Ref($close, -1)\n":                              {"4:22: a:", "look ahead"},
	start + "      a: \"  Ref($close, -1)\"\n":                        {"4:25: a:", "look ahead"},
	start + "      a: >\n        $close /\n        Ref($close, -1)\n": {"6:21: a:", "look ahead"},
	start + "      a: $close /\n         $clsoe\n":                    {"5:10: a:", "no field"},
	start + "      动量: $$净利 + $x\n":                                   {"4:18: 动量:", "no field"},
	start + "      a: Mean($close, 5 # comment\n":                     {"4:24: a:", "ends too soon"},
	start + "      a: b\n    let:\n      b: 1 + $x\n":                 {"6:14: b:", "no field"},
	sound + "    let:\n      unused: Max(1)\n":                        {"6:15: unused:", "arguments"},
	sound + "    let: {n: 1}\n":                                       {"5:11:", "cannot name a definition"},
	start + "      a: Mean($close, n)\n    windows: [5]\n":            {"4:23: a:", "whose name has {n}"},
	start + "      a{n}: Mean($close, n)\n":                           {"4:7:", "needs the set's windows"},
	start + "      a{n}: Mean($close, n)\n    windows: [5, 5]\n":      {"4:7:", "a5 is given twice"},
	start + "      a:\n":                                              {"4:9:", "followed by a formula"},
	start + "      a: !x -1\n":                                        {"4:10:", "followed by a formula"},
	start + "      date: $close\n":                                    {"4:7:", "cannot name a feature"},
	sound + "      a: $open\n":                                        {"5:7:", "given twice"},
	sound + "    step: [rank]\n":                                      {"5:5:", `"step" is unknown`},
	sound + "    steps: [rank, z]\n":                                  {"5:19:", `"z" is unknown`},
	sound + "    steps: [clip: -1]\n":                                 {"5:19:", "above 0"},
	sound + "    steps: [rank: 2]\n":                                  {"5:19:", "takes no value"},
	sound + "    steps: {clip: 3, rank: }\n":                          {"5:12:", "must be a list"},
	sound + "    steps: [neutralise: [sector]]\n":                     {"5:26:", "industry, size"},
	sound + "    steps: [neutralise: []]\n":                           {"5:25:", "something to regress on"},
	sound + "    not_neutralised: [b]\n":                              {"5:23:", `"b" is unknown`},
	sound + "    days: 2.5\n":                                         {"5:11:", "whole number from 1 to 512"},
	sound + "    min_days: 2\n":                                       {"5:15:", "from 1 to 1"},
	sound + "    windows: [" + strings.Repeat("1,", 17) + "]\n":       {"5:47:", "limit of 16"},
	start + "      a: Mean($close, 2500)\n    days: 500\n":            {"2:3:", "2999 days"},
	sound + "---\n" + sound:                                           {" line 5:", "---"},
	head:                                                              {"2:3:", "no features"},
	strings.Replace(sound, "mine", "taken", 1):                        {"2:3:", "built-in"},
	strings.Replace(sound, "mine", "../x", 1):                         {"2:3:", "cannot name a set"},
	"- a\n":            {"1:1:", "name: value"},
	"sets:\n\tmine:\n": {" yaml: line 2", "indented with spaces"},
}

func TestAFaultIsRefusedWithItsLineAndColumn(t *testing.T) {
	for text, want := range faults {
		t.Run(want[1], func(t *testing.T) {
			_, err := parse(text)
			must.Fail(t, err, "f.yaml:"+want[0], want[1])
		})
	}
	_, err := parse(sound + strings.Repeat("#", setfile.MaxBytes))
	must.Fail(t, err, "larger than the limit")
}

func TestAFileMeansTheSameHoweverItWasSaved(t *testing.T) {
	const text = head + "    windows: [5, 20]\n    days: 3\n    features:\n      ma{n}: Mean($close, n)\n      r: $return\n"
	want := must.Get(parse(text))[0]
	if !slices.Equal(want.Features, []string{"ma5", "ma20", "r"}) || want.Program.Lookback != 22 || want.Required != 22 {
		t.Fatalf("got %+v, with a look-back of %d", want, want.Program.Lookback)
	}
	utf16 := must.Get(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))
	for _, saved := range []string{"\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), utf16, "---\n" + text + "---\n"} {
		if got := must.Get(parse(saved))[0]; got.Program.Digest != want.Program.Digest {
			t.Errorf("%q gave %+v", saved, got)
		}
	}
}

func FuzzAFileIsReadOrRefusedByName(f *testing.F) {
	f.Add(sound)
	for text := range faults {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := parse(text); err != nil && !strings.HasPrefix(err.Error(), "f.yaml") {
			t.Fatalf("%v does not start with the file's name", err)
		}
	})
}
