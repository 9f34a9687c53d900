//go:build integration

package monitor

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/dailyalpha/dailyalpha/internal/browser"
	"github.com/dailyalpha/dailyalpha/internal/must"
	"github.com/dailyalpha/dailyalpha/store"
)

// complaintsOf collects a page's exceptions, what its policy blocked, and its requests to anywhere else.
func complaintsOf(page *rod.Page, origin string) func() []string {
	var mu sync.Mutex
	var all []string
	note := func(applies bool, text string) {
		mu.Lock()
		defer mu.Unlock()
		if applies {
			all = append(all, text)
		}
	}
	go page.EachEvent(
		func(e *proto.RuntimeExceptionThrown) { note(true, e.ExceptionDetails.Exception.Description) },
		func(e *proto.LogEntryAdded) { note(e.Entry.Source == proto.LogLogEntrySourceSecurity, e.Entry.Text) },
		func(e *proto.NetworkRequestWillBeSent) {
			note(!strings.HasPrefix(e.Request.URL, origin+"/"), e.Request.URL)
		},
	)()
	return func() []string {
		mu.Lock()
		defer mu.Unlock()
		return all
	}
}

func TestTheDashboardFollowsALiveFeedAndWarnsWhenItStops(t *testing.T) {
	t.Parallel()
	r := startReplay(t)
	page := browser.Start(t).MustPage()
	complaints := complaintsOf(page, r.server.URL)
	sees := func(selector, pattern string) *rod.Element {
		t.Helper()
		element, err := page.Timeout(time.Minute).ElementR(selector, pattern)
		if err != nil {
			t.Fatalf("%s never says %q: %v; complaints: %v; the page: %s", selector, pattern, err, complaints(), page.MustElement("body").MustText())
		}
		return element
	}
	enter := func(selector, text string) {
		page.MustElement(selector).MustWaitVisible().MustSelectAllText().MustInput(text).MustType(input.Enter)
	}
	page.MustNavigate(r.server.URL)
	enter("#token", "wrong")
	sees("#verdict", "token was refused")
	enter("#token", token)
	sees("#verdict.ok", "alpha10 · final as of")
	sees("#models tr", `^gbdt[^]*no reference`)
	sees("#models tr", `^mlp[^a-z]+\d d`)
	sees("#refusals tr", `malformed\s+1`)
	sees("#market > div", `VIX[^]*\d\d\.\d\d`)
	page.MustElement("#ic canvas")

	r.playUntil(10, 0)
	sees("#verdict.ok", "preview as of "+r.today.String()+" 10:00")
	sees("#top tr", r.Status().Signals[0].Top[0].Symbol.String())
	enter("#query", "银行")
	sees("#stock h2", r.named.String()+" "+markup)
	sees("#stock tr", `^mlp.*%\s+[+-]?\d`)
	page.MustElement("#history canvas")
	enter("#query", "nothing")
	sees("#stock", "Nothing is scored under “nothing”")

	r.clock.Store(r.today.At(10, 30).Unix())
	sees("#verdict.stop", "Do not trade[^]*feed has stopped: no minute bars for 30 min")
	page.MustElement("#language").MustClick()
	sees("#verdict.stop", "行情中断")
	r.playUntil(10, 30)
	sees("#signals button", "solo").MustClick()
	sees("#verdict.ok", "solo · 盘中预估，截至 .* 10:30")

	must.Get(r.workspace.Update(func(m *store.Manifest) {
		for i, p := range m.Publications {
			if p.Signal == signal {
				m.Publications[i].Path += ".lost"
			}
		}
	}))
	sees("#signals button.stop", signal)
	sees("#signals button.ok", "solo")

	page.MustSetViewport(360, 740, 1, false)
	page.MustWait(`() => [...document.querySelectorAll('html, .scroll')].every(part => part.scrollWidth <= part.clientWidth)`)
	_ = r.server.Close()
	sees(".lost #verdict.stop", "引擎无响应")
	if all := complaints(); len(all) > 0 || page.MustHas("img") {
		t.Errorf("a name became markup, or the page complained: %q", all)
	}
}
