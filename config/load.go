package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"

	"go.yaml.in/yaml/v3"
)

// FileName is the settings file in a workspace.
const FileName = "dailyalpha.yaml"

const (
	maxFileBytes = 1 << 20
	maxListItems = 10_000
)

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
		return Settings{}, fmt.Errorf("%s: %w", path, NameLookalike(err, text))
	}
	for _, name := range append(filesIn(reflect.ValueOf(&s).Elem()), &s.Inference.Library) {
		// A file is named relative to the settings that name it, wherever the command is run.
		if *name != "" && !filepath.IsAbs(*name) {
			*name = filepath.Join(dir, *name)
		}
	}
	return s, nil
}

// filesIn returns the files of every secret and every TLS below a struct.
func filesIn(settings reflect.Value) (names []*string) {
	switch s := settings.Addr().Interface().(type) {
	case *Secret:
		return []*string{&s.File}
	case *TLS:
		return []*string{&s.CAFile, &s.CertFile, &s.KeyFile}
	}
	for _, field := range settings.Fields() {
		if field.Kind() == reflect.Struct {
			names = append(names, filesIn(field)...)
		}
	}
	return names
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
		return Settings{}, fmt.Errorf("%w; it must be YAML in UTF-8, indented with spaces", err)
	}
	var second yaml.Node
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || !isNull(second.Content[0])) {
		return Settings{}, errors.New("settings after a --- line would not be read; remove that line")
	}
	if err := CheckExpansion(document.Content[0], maxFileBytes); err != nil {
		return Settings{}, err
	}
	if err := overlay(&s, document.Content[0]); err != nil {
		return Settings{}, err
	}
	maps.DeleteFunc(s.Signals, func(_ string, signal Signal) bool { return !signal.Enabled })
	return s, s.validate()
}
