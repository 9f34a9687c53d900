package bundle

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/dailyalpha/dailyalpha/config"
)

var (
	fileName  = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,99}$`)
	sha256Hex = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

// CheckModelName refuses a name that would not be safe as a folder's.
func CheckModelName(name string) error {
	if !config.IsPlainName(name) {
		return fmt.Errorf("%.60q cannot name a model; use up to 40 of a-z, 0-9 and _, starting with a letter", name)
	}
	return nil
}

// validate checks everything but the files' hashes, which Write has yet to fill in.
func (m *Manifest) validate() error {
	if err := CheckModelName(m.Model); err != nil {
		return err
	}
	switch {
	case m.Format != Format:
		return formatError(m.Format)
	case m.Kind == "" || m.Label == "":
		return errors.New("kind and label must both be given")
	case m.Outputs.Score == "" || m.Outputs.Score == m.Outputs.Deviation:
		return errors.New("outputs must name a score, and any deviation must have another name")
	}
	for _, check := range []func() error{m.validateDates, m.validateInputs, m.validateSeeds} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

func formatError(format int) error {
	return fmt.Errorf("format is %d, but this dailyalpha reads format %d; upgrade it or export the bundle again", format, Format)
}

func (m *Manifest) validateDates() error {
	t := m.Training
	switch last := max(t.To, t.ValidationTo); {
	case m.FirstDate <= 0 || t.LabelsKnownOn <= 0:
		return errors.New("first_date and training.labels_known_on must both be given")
	case t.From > t.To || t.ValidationFrom > t.ValidationTo:
		return errors.New("the training or validation period ends before it starts")
	case t.LabelsKnownOn < last:
		return fmt.Errorf("training.labels_known_on %s is before %s, the last day trained or validated on", t.LabelsKnownOn, last)
	case m.FirstDate <= t.LabelsKnownOn:
		return fmt.Errorf("first_date %s is not after %s, which its labels have seen; give a later first date",
			m.FirstDate, t.LabelsKnownOn)
	}
	return nil
}

func (m *Manifest) validateInputs() error {
	names := map[string]bool{}
	perStock := false
	for i, input := range m.Inputs {
		if input.Name == "" || input.FeatureSet == "" || input.Fingerprint == "" {
			return fmt.Errorf("input %d needs a name, a feature_set and a fingerprint", i+1)
		}
		if names[input.Name] {
			return fmt.Errorf("input %s is listed twice", input.Name)
		}
		if !validShape(input.Shape) {
			return fmt.Errorf("input %s has shape %v; give positive sizes whose product is at most %d",
				input.Name, input.Shape, MaxInputWidth)
		}
		names[input.Name] = true
		perStock = perStock || !input.PerDay
	}
	if !perStock {
		return errors.New("at least one input must be for each stock")
	}
	return nil
}

func validShape(shape []int) bool {
	width := 1
	for _, size := range shape {
		if size < 1 || size > MaxInputWidth/width {
			return false
		}
		width *= size
	}
	return len(shape) > 0
}

func (m *Manifest) validateSeeds() error {
	if len(m.Seeds) == 0 || len(m.Seeds) > MaxSeeds {
		return fmt.Errorf("there are %d seeds; give 1 to %d", len(m.Seeds), MaxSeeds)
	}
	numbers := map[int]bool{}
	names := map[string]bool{ManifestName: true}
	for _, seed := range m.Seeds {
		if numbers[seed.Seed] {
			return fmt.Errorf("seed %d is listed twice", seed.Seed)
		}
		numbers[seed.Seed] = true
		for _, file := range []File{seed.Graph, seed.Probes} {
			if !fileName.MatchString(file.Name) || names[file.Name] {
				return fmt.Errorf("seed %d: %.60q must be a plain file name, used once in the bundle", seed.Seed, file.Name)
			}
			names[file.Name] = true
		}
	}
	return nil
}

func (m *Manifest) validateHashes() error {
	for _, seed := range m.Seeds {
		for _, file := range []File{seed.Graph, seed.Probes} {
			if !sha256Hex.MatchString(file.SHA256) {
				return fmt.Errorf("the sha256 of %s must be 64 lower-case hexadecimal digits", file.Name)
			}
		}
	}
	return nil
}
