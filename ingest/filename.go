package ingest

import (
	"path/filepath"
	"regexp"

	"github.com/dailyalpha/dailyalpha/market"
)

var (
	numberInName = regexp.MustCompile(`([A-Za-z]*)[._#-]?(\d+)`)
	wordAfter    = regexp.MustCompile(`^[._-]?([A-Za-z]+)`)
)

// symbolInName returns the one symbol that a file is named after, or 0. An exchange before or after the code, or as
// the folder's name, tells the index sh000001 from the bank.
func symbolInName(path string) (found market.Symbol) {
	name, folder := filepath.Base(path), filepath.Base(filepath.Dir(path))
	for _, at := range numberInName.FindAllStringSubmatchIndex(name, -1) {
		before, code, after := name[at[2]:at[3]], name[at[4]:at[5]], ""
		if len(code) != 6 {
			continue
		}
		if word := wordAfter.FindStringSubmatch(name[at[5]:]); word != nil {
			after = word[1]
		}
		for _, spelt := range []string{code + "." + after, before + "." + code, folder + "." + code, code} {
			symbol, err := market.ParseSymbol(spelt)
			if err != nil {
				continue
			}
			if found != 0 && found != symbol {
				return 0
			}
			found = symbol
			break
		}
	}
	return found
}
