package ortlib

import (
	"archive/zip"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/dailyalpha/dailyalpha/internal/must"
)

// pinFake gives the test an empty cache, pins a library that holds "genuine", and puts in pip's place a script that
// delivers a wheel holding the given text.
func pinFake(t *testing.T, delivered string) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	t.Setenv("XDG_CACHE_HOME", dir)
	t.Setenv(Variable, "")
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	fake, err := pinned(false)
	if err != nil {
		t.Skip(err)
	}
	original := builds
	t.Cleanup(func() { builds = original })
	fake.files = []file{{"library", 7, fmt.Sprintf("%x", sha256.Sum256([]byte("genuine")))}}
	builds = []build{fake}

	wheel, err := os.Create(filepath.Join(dir, "fake.whl"))
	must.Do(err)
	archive := zip.NewWriter(wheel)
	for name, text := range map[string]string{"capi/library": delivered, "LICENSE": "terms", "ThirdPartyNotices.txt": "notices"} {
		must.Get(must.Get(archive.Create("onnxruntime/" + name)).Write([]byte(text)))
	}
	must.Do(errors.Join(archive.Close(), wheel.Close()))
	script := "#!/bin/sh\nwhile [ \"$1\" != --dest ]; do shift; done\ncp \"$HOME/fake.whl\" \"$2\"\n"
	must.Do(os.WriteFile(filepath.Join(dir, "python3"), []byte(script), 0o700))
}

func TestInstallMendsADamagedLibraryAndThenNeedsNoDownload(t *testing.T) {
	pinFake(t, "genuine")
	_, err := Find("", false)
	must.Fail(t, err, `run "dailyalpha setup"`)
	path, err := Install(t.Context(), false, nil)
	must.Do(err)

	must.Do(os.WriteFile(path, []byte("gen"), 0o600))
	_, err = Find("", false)
	must.Fail(t, err, "is damaged")
	_, err = Install(t.Context(), false, nil)
	must.Do(err)

	must.Do(os.Remove(filepath.Join(os.Getenv("HOME"), "fake.whl")))
	_, err = Install(t.Context(), false, nil)
	must.Do(err)
	if found, err := Find("", false); found != path {
		t.Errorf("found %q, want %q; error %v", found, path, err)
	}

	must.Do(os.WriteFile(path, []byte("altered"), 0o600))
	_, err = Install(t.Context(), false, nil)
	must.Fail(t, err, "python3 -m pip download: cp:")
}

func TestAShippedLibraryIsFoundThroughALinkWithoutACacheOrADownload(t *testing.T) {
	pinFake(t, "genuine")
	dir, link := must.Get(filepath.EvalSymlinks(t.TempDir())), filepath.Join(t.TempDir(), "dailyalpha")
	shipped := must.Get(Ship(t.Context(), false, dir, nil))
	if terms, err := os.ReadFile(filepath.Join(dir, "licences", "onnxruntime", "LICENSE")); string(terms) != "terms" {
		t.Errorf("the licence is %q; error %v", terms, err)
	}
	must.Do(errors.Join(os.WriteFile(filepath.Join(dir, "binary"), nil, 0o700), os.Symlink(filepath.Join(dir, "binary"), link)))
	executable = func() (string, error) { return link, nil }
	t.Cleanup(func() { executable = os.Executable })
	t.Setenv("HOME", "")
	t.Setenv("XDG_CACHE_HOME", "")
	if found, installed := must.Get(Find("", false)), must.Get(Install(t.Context(), false, nil)); found != shipped || installed != shipped {
		t.Errorf("found %q and installed %q, want %q", found, installed, shipped)
	}

	must.Do(os.WriteFile(shipped, []byte("altered"), 0o600))
	_, err := Install(t.Context(), false, nil)
	must.Fail(t, err, "unpack the archive again")

	must.Do(os.WriteFile(shipped, []byte("of another build"), 0o600))
	t.Setenv("HOME", t.TempDir())
	_, err = Find("", false)
	must.Fail(t, err, "is not installed")
}

func TestALibraryWithAnotherHashIsNeverInstalled(t *testing.T) {
	pinFake(t, "altered")
	_, err := Install(t.Context(), false, nil)
	must.Fail(t, err, "not the pinned")
	_, err = Find("", false)
	must.Fail(t, err, "is not installed")
}

func TestTheSettingWinsOverTheVariableAndAWrongOneIsAnError(t *testing.T) {
	setting, variable := filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "b")
	must.Do(errors.Join(os.WriteFile(setting, nil, 0o600), os.WriteFile(variable, nil, 0o600)))
	t.Setenv(Variable, variable)
	for given, want := range map[string]string{setting: setting, "": variable} {
		if found, err := Find(given, false); found != want {
			t.Errorf("found %q, want %q; error %v", found, want, err)
		}
	}
	_, err := Find(setting+".absent", true)
	must.Fail(t, err, `correct the library setting, or remove it and run "dailyalpha setup --cuda"`)
}
