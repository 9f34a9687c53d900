package service

import (
	"encoding/json"
	"errors"
	"fmt"

	"go.uber.org/zap"

	"github.com/dailyalpha/dailyalpha/engine"
	"github.com/dailyalpha/dailyalpha/features"
	"github.com/dailyalpha/dailyalpha/market"
	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store"
)

// recover is start-up: it loads the workspace, and the feed is then read from the offsets committed with it.
func (s *session) recover() error {
	snapshot, err := s.Workspace.Snapshot()
	if err != nil {
		return err
	}
	var progress engine.Progress
	if stored := snapshot.Feed.Progress; stored != nil {
		if err := json.Unmarshal(stored, &progress); err != nil {
			return fmt.Errorf("the workspace's record of the feed is damaged: %w", err)
		}
	}
	s.engine, s.intake = engine.NewLive(s.Settings, progress, s.Now()), newIntake(s.Live, snapshot.Feed)
	s.committedAt = s.Now()
	if err := s.loadHistory(snapshot); err != nil {
		return err
	}
	// While someone is watching the start, a bad bundle stops it. Later the older version serves on.
	today := market.DateOf(s.Now())
	s.scoring.models.preload(modelsOf(s.scoring.signals), today)
	for _, signal := range s.scoring.signals {
		if err := s.scoring.CheckModels(signal, today); err != nil {
			return err
		}
	}
	s.scoring.models.refused = func(err error) { s.Log.Error("a bundle is refused, and an earlier one serves", zap.Error(err)) }
	if progress.Day != 0 {
		s.prepare(progress.Day)
	} else if _, last, err := s.history.Span(); err == nil {
		s.prepare(s.history.Panel.Calendar().NextOpen(last))
	}
	return nil
}

// loadHistory builds the panel anew from a snapshot that holds every record read so far.
func (s *session) loadHistory(snapshot *store.Snapshot) error {
	history, err := openHistory(snapshot)
	if err != nil {
		return err
	}
	progress := s.engine.Progress()
	latest := progress.Day
	if latest == 0 {
		if _, latest, err = history.Span(); err != nil && !errors.Is(err, ErrNoBars) { // an empty one fills from the feed
			return err
		}
	}
	first := latest
	for day := range progress.Days {
		if day < progress.Day && len(s.engine.Owed(day)) > 0 {
			first = min(first, day)
		}
	}
	history.arriving = progress.Day
	s.reach = s.scoring.reach(s.scoring.withShadows())
	if err := history.Cover(first, latest, s.reach); err != nil {
		return err
	}
	// The days that the feed has begun and the engine has not opened yet, and the minutes that may yet be scored.
	begun := func(piece store.Piece) bool {
		for day := range progress.Days {
			if day >= piece.First && day <= piece.Last && (piece.Schema != dataset.MinuteBars || s.engine.NeedsMinutes(day)) {
				return true
			}
		}
		return false
	}
	pieces := history.unloaded(begun)
	for _, piece := range snapshot.Pieces(dataset.MinuteBars) {
		if begun(piece) {
			pieces = append(pieces, piece)
		}
	}
	if err := history.load(pieces); err != nil {
		return err
	}
	s.history, s.imports = history, snapshot.Imports
	s.engine.Use(history.Panel, latest, s.reach.Inputs)
	return nil
}

// prepare loads a day's models and does what its runs need from earlier days, so that the first is as quick as any.
func (s *session) prepare(day market.Date) {
	s.scoring.models.preload(modelsOf(s.scoring.withShadows()), day)
	s.prepareVotes(day)
	for _, set := range s.scoring.needs(s.scoring.withShadows()).Sets { // last, since the ICs' days would displace it
		if preparer, can := set.(features.Preparer); can {
			preparer.Prepare(s.history.Panel, day)
		}
	}
}

func (s *session) prepareVotes(day market.Date) {
	for _, signal := range s.scoring.signals {
		s.scoring.Prepare(s.history.Panel, signal, day)
	}
	s.showICs(day)
	if err := s.scoring.saveICs(); err != nil {
		s.Log.Warn("the ICs could not be cached", zap.Error(err))
	}
}
