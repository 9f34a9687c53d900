package service

import (
	"cmp"
	"maps"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/features/panel"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// EarlierICs is how many trading days of ICs are shown beyond a vote's window.
const EarlierICs = 60

// show tells the watch where the engine stands.
func (s *session) show() {
	day, hasMinutes := s.engine.Progress().Day, false
	for _, offset := range s.intake.feed.Offsets[s.Settings.Kafka.TopicPrefix+dataset.MinuteBars.Name] {
		hasMinutes = hasMinutes || offset > 0
	}
	newest, step := newestMinute(s.history.Panel, day)
	s.Watch.update(func(state *State) {
		state.Beat, state.Publishes = time.Now(), s.publisher.leads()
		state.Day, state.Calendar = day, s.history.Panel.Calendar()
		state.HasMinutes, state.NewestMinute, state.Step = hasMinutes, newest, cmp.Or(step, state.Step)
		maps.Copy(state.Refused, s.intake.feed.Refused)
	})
}

// newestMinute returns the end of a day's last minute, and the shortest step between two, or 0. A few stray bars
// make no minute, or they would hide that the feed has stopped.
func newestMinute(p *panel.Panel, day market.Date) (newest time.Time, step time.Duration) {
	quorum, before := p.Quorum(day), 0
	for _, minute := range p.Minutes(day) {
		if minute.Len() < quorum {
			continue
		}
		end := minute.Ints("time")[0]
		traded, _ := market.MinutesTraded(end)
		if gap := time.Duration(traded-before) * time.Minute; gap > 0 && (step == 0 || gap < step) {
			step = gap
		}
		newest, before = time.Unix(end, 0).In(market.Shanghai), traded
	}
	return newest, step
}

// showICs passes on the ICs that the votes by ICIR have measured up to a day. It measures none itself.
func (s *session) showICs(day market.Date) {
	window := 0
	for _, signal := range s.scoring.signals {
		window = max(window, signal.ICWindow)
	}
	days, all := s.history.Panel.Calendar().UpTo(day, window+EarlierICs), map[Measure]panel.Series{}
	for _, signal := range s.scoring.signals {
		if signal.Vote != config.ICIRVote {
			continue
		}
		for _, model := range signal.Models {
			dates, ics := s.scoring.ICs.Series(model, signal.Label, days)
			all[Measure{model, signal.Label}] = panel.Series{Dates: dates, Values: ics}
		}
	}
	s.Watch.update(func(state *State) { state.ICs = all })
}
