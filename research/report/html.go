package report

import (
	"bytes"
	_ "embed" // for the page's parts
	"fmt"
	"html/template"
	"io"
	"path/filepath"
	"reflect"

	"github.com/google/renameio/v2"

	"github.com/dailyalpha/dailyalpha/internal/uplot"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed lines.js
	linesJS string
	//go:embed bars.js
	barsJS string
	//go:embed page.js
	pageJS string
)

var page = template.Must(template.New("page").Funcs(template.FuncMap{
	"cells":   Table.cells,
	"drawing": Chart.drawing,
	"data":    func(d drawing) any { return finite(reflect.ValueOf(d)) },
	"style":   func() template.CSS { return template.CSS(uplot.Style + pageCSS) },                  //nolint:gosec // our own files
	"script":  func() template.JS { return template.JS(uplot.Script + linesJS + barsJS + pageJS) }, //nolint:gosec // the same
}).Parse(pageHTML))

// WriteHTML writes a page that holds all that it needs.
func (r Report) WriteHTML(w io.Writer) error { return page.Execute(w, r) }

// Save writes the page to a file, whole or not at all.
func (r Report) Save(path string) error {
	var content bytes.Buffer
	if err := r.WriteHTML(&content); err != nil {
		return err
	}
	if err := renameio.WriteFile(path, content.Bytes(), 0o666, renameio.WithTempDir(filepath.Dir(path))); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
