package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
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
	root, err := ReadDocument(text, maxFileBytes)
	if err != nil {
		return Settings{}, err
	}
	s := Default()
	if root == nil {
		return s, nil
	}
	if err := overlay(&s, root); err != nil {
		return Settings{}, err
	}
	maps.DeleteFunc(s.Signals, func(_ string, signal Signal) bool { return !signal.Enabled })
	return s, s.validate()
}
