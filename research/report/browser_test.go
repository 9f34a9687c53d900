//go:build integration

package report

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-rod/rod/lib/proto"

	"github.com/dailyalpha/dailyalpha/internal/browser"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/market"
)

const markup = `</script><b id="x">"&lt;`

func everythingNamed(name string) Report {
	series, names := []Series{{name, []float64{0.1, math.NaN(), -0.2}}, {name, []float64{0, 0, 0}}}, []string{name, name, name}
	table := NewTable(name, Col(name, Text))
	table.Add(name)
	return Report{Title: name, Subtitle: name, Notes: names, Figures: []Figure{{Name: name}}, Sections: []Section{{
		Title: name, Notes: names, Tables: []Table{table}, Charts: []Chart{
			Lines{Title: name, Dates: []market.Date{19000, 19001, 19004}, Series: series},
			Bars{Title: name, Categories: names, Series: series},
			Bars{Title: name, Categories: names, Series: series, Horizontal: true},
			Histogram{Title: name, Series: series},
			HeatMap{Title: name, Rows: names[:1], Columns: names, Values: [][]float64{series[0].Values}},
			Lines{Title: "empty"},
		}}}}
}

func TestThePageDrawsOfflineAndNamesStayText(t *testing.T) {
	path := filepath.Join(t.TempDir(), "report.html")
	must.Do(everythingNamed(markup).Save(path))
	page := browser.Start(t).MustPage()
	var requests, problems []string
	loaded := page.EachEvent(
		func(e *proto.NetworkRequestWillBeSent) { requests = append(requests, e.Request.URL) },
		func(e *proto.RuntimeExceptionThrown) {
			problems = append(problems, e.ExceptionDetails.Exception.Description)
		},
		func(e *proto.LogEntryAdded) { problems = append(problems, e.Entry.Text) },
		func(*proto.PageLoadEventFired) bool { return len(requests) > 0 },
	)
	page.MustNavigate("file://" + path)
	loaded()
	if requests = slices.DeleteFunc(requests, func(url string) bool { return url == "data:," }); len(requests) != 1 || problems != nil {
		t.Errorf("the page requested %q, with the errors %q", requests, problems)
	}
	for claim, want := range map[string]int{
		`document.querySelectorAll("b, #x").length`:                                                                                                        0,
		`[...document.querySelectorAll(".chart")].filter(c => c.textContent.includes(name)).length`:                                                        5,
		`[...document.querySelectorAll("title, h1, h2, caption, .table td")].filter(e => e.textContent === name).length`:                                   5,
		`document.querySelectorAll(".empty").length`:                                                                                                       1,
		`[...document.querySelectorAll("svg")].filter(s => [...s.querySelectorAll("rect")].some(r => r.getBBox().width * r.getBBox().height > 50)).length`: 3,
		`[...document.querySelectorAll("canvas")].filter(c => c.getContext("2d").getImageData(0, 0, c.width, c.height).data.some(v => v)).length`:          1,
	} {
		if got := page.MustEval("name => "+claim, markup).Int(); got != want {
			t.Errorf("%s is %d, want %d", claim, got, want)
		}
	}
}
