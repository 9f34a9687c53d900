package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"go.yaml.in/yaml/v3"
)

// FileName is the settings file in a workspace.
const FileName = "dailyalpha.yaml"

const maxFileBytes = 1 << 20

// Load returns the defaults, changed by the folder's settings file if it has one.
func Load(dir string) (Settings, error) {
	path := filepath.Join(dir, FileName)
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(filepath.Join(dir, "dailyalpha.yml")); err == nil {
			return Settings{}, fmt.Errorf("%s would not be read; rename it to %s", filepath.Join(dir, "dailyalpha.yml"), FileName)
		}
		return Default(), nil
	} else if err != nil {
		return Settings{}, err
	}
	defer file.Close() //nolint:errcheck // only read
	text, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return Settings{}, err
	}
	s, err := Parse(text)
	if err != nil {
		return Settings{}, fmt.Errorf("%s: %w", path, err)
	}
	// A file is named relative to the settings that name it, wherever the command is run.
	for _, name := range []*string{
		&s.Inference.Library, &s.Kafka.SASL.Password.File, &s.Kafka.TLS.CAFile, &s.Kafka.TLS.CertFile, &s.Kafka.TLS.KeyFile,
		&s.ClickHouse.Password.File, &s.ClickHouse.TLS.CAFile, &s.ClickHouse.TLS.CertFile, &s.ClickHouse.TLS.KeyFile,
	} {
		if *name != "" && !filepath.IsAbs(*name) {
			*name = filepath.Join(dir, *name)
		}
	}
	return s, nil
}

// Parse returns the defaults, changed by the text of a settings file.
func Parse(text []byte) (Settings, error) {
	if len(text) > maxFileBytes {
		return Settings{}, fmt.Errorf("the file is larger than the limit of %d bytes", maxFileBytes)
	}
	s := Default()
	var document yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return s, nil
	} else if err != nil {
		return Settings{}, err
	}
	var second yaml.Node
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || !isNull(second.Content[0])) {
		return Settings{}, errors.New("settings after a --- line would not be read; remove that line")
	}
	if err := overlay(&s, document.Content[0]); err != nil {
		return Settings{}, err
	}
	return s, s.validate()
}
