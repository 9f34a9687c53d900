package report

import "strings"

// SharedNotes gathers the notes of several subjects, of which many are the same. The zero value is ready.
type SharedNotes struct {
	order []string
	about map[string][]string
}

// Add takes one subject's notes.
func (s *SharedNotes) Add(subject string, notes []string) {
	if s.about == nil {
		s.about = map[string][]string{}
	}
	for _, note := range notes {
		if s.about[note] == nil {
			s.order = append(s.order, note)
		}
		s.about[note] = append(s.about[note], subject)
	}
}

// Lines gives each note once, after the subjects that it is about.
func (s *SharedNotes) Lines() (lines []string) {
	for _, note := range s.order {
		lines = append(lines, strings.Join(s.about[note], ", ")+": "+note)
	}
	return lines
}
