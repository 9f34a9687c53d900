// Package sets finds feature sets by name, and makes those that are written as formulas.
package sets

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/features/formula/setfile"
	"github.com/dailyalpha/dailyalpha/features/marketstate"
	"github.com/dailyalpha/dailyalpha/features/signature"
	"github.com/dailyalpha/dailyalpha/features/styles"
	"github.com/dailyalpha/dailyalpha/features/window30"
)

// FileName is the file in a workspace that holds the user's own sets.
const FileName = "features.yaml"

//go:embed builtin/*.yaml
var builtInFiles embed.FS

// builtIn makes each set when it is first wanted, since most commands want few or none.
var builtIn = map[string]func() features.Set{
	"bars30":       fromFormulas("bars30"),
	"behaviour":    fromFormulas("behaviour"),
	"price_styles": fromFormulas("price_styles"),
	"window30":     func() features.Set { return window30.Set{} },
	styles.Name:    func() features.Set { return styles.Set{} },
	"alpha158":     fromFormulas("alpha158"),
	"factors70":    fromFormulas("factors70"),
	"forest18":     fromFormulas("forest18"),
	"pricevolume":  fromFormulas("pricevolume"),
}

func fromFormulas(name string) func() features.Set {
	return sync.OnceValue(func() features.Set {
		path := "builtin/" + name + ".yaml"
		text, err := builtInFiles.ReadFile(path)
		if err != nil {
			panic(err)
		}
		return newFormulaSet(setfile.BuiltIn(path, text))
	})
}

// Catalog is the built-in sets and a workspace's own. Its zero value has only the built-in ones that take no settings.
type Catalog struct{ own map[string]features.Set }

// Load returns the built-in sets and those of the folder's features.yaml, if it has one.
func Load(dir string, settings config.Features) (*Catalog, error) {
	daily, minute, both := signature.New(settings.Signature)
	c := &Catalog{own: map[string]features.Set{daily.Name(): daily, minute.Name(): minute, both.Name(): both}}
	for _, set := range []features.Set{
		marketstate.NewReturns(settings.MarketState), marketstate.NewIndicators(settings.MarketState),
		marketstate.NewRegimes(settings.MarketState),
	} {
		c.own[set.Describe().Name] = set
	}
	path := filepath.Join(dir, FileName)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		misnamed := filepath.Join(dir, "features.yml")
		if _, err := os.Stat(misnamed); err == nil {
			return nil, fmt.Errorf("%s would not be read; rename it to %s", misnamed, FileName)
		}
		return c, nil
	} else if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(file, setfile.MaxBytes+1))
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	exposures := append([]string{config.Industry, styles.Name}, styles.Names...)
	definitions, err := setfile.Parse(path, text, setfile.Rules{Taken: c.Names(), Exposures: exposures})
	if err != nil {
		return nil, err
	}
	for _, definition := range definitions {
		c.own[definition.Name] = newFormulaSet(definition)
	}
	return c, nil
}

// Named returns the set of that name, which is the same value every time.
func (c *Catalog) Named(name string) (features.Set, error) {
	if set, found := c.own[name]; found {
		return set, nil
	}
	if set, found := builtIn[name]; found {
		return set(), nil
	}
	return nil, fmt.Errorf("there is no feature set %q; the sets are %s, and %s can define more", name, strings.Join(c.Names(), ", "), FileName)
}

// Names returns the sets' names in alphabetical order.
func (c *Catalog) Names() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(builtIn)), maps.Keys(c.own))
	slices.Sort(names)
	return names
}
