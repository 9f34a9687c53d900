package ortlib

import (
	"archive/zip"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

// Install returns the path of the pinned library, after putting it in the user's cache unless it is there, or beside
// the binary, with the right hash.
// It downloads with pip, so pip's mirror and proxy settings apply. It is safe to repeat, to interrupt and to run in
// several processes at once. Progress may be nil.
func Install(ctx context.Context, cuda bool, progress io.Writer) (path string, err error) {
	b, err := pinned(cuda)
	if err != nil {
		return "", err
	}
	if dir, shipped := b.besideBinary(); shipped {
		if !b.isIn(dir) { // Find would still choose it over the cache
			return "", fmt.Errorf("the %s in %s %w; unpack the archive again", description(cuda), dir, errDamaged)
		}
		return b.libraryIn(dir), nil
	}
	dir, err := b.cacheDir()
	if err != nil {
		return "", err
	}
	if err := b.install(ctx, dir, progress); err != nil {
		return "", fmt.Errorf("installing the %s: %w; put that right and run %q again, or set %s to a copy of the library",
			description(cuda), err, setupCommand(cuda), Variable)
	}
	return b.libraryIn(dir), nil
}

func (b build) install(ctx context.Context, dir string, progress io.Writer) (err error) {
	if b.isIn(dir) {
		return nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(dir, ".lock"))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	if b.isIn(dir) {
		return nil
	}
	return b.fetch(ctx, dir, progress, nil)
}

// Ship downloads the pinned library into a folder that is to be handed on, with the notices that must go with it.
func Ship(ctx context.Context, cuda bool, dir string, progress io.Writer) (path string, err error) {
	b, err := pinned(cuda)
	if err != nil {
		return "", err
	}
	if err := b.fetch(ctx, dir, progress, []string{"LICENSE", "ThirdPartyNotices.txt"}); err != nil {
		return "", fmt.Errorf("putting the %s in %s: %w", description(cuda), dir, err)
	}
	return filepath.Abs(b.libraryIn(dir))
}

func (b build) fetch(ctx context.Context, dir string, progress io.Writer, notices []string) (err error) {
	scratch := filepath.Join(dir, ".download")
	if err := errors.Join(os.RemoveAll(scratch), os.MkdirAll(scratch, 0o755)); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	if progress != nil {
		if _, err := fmt.Fprintf(progress, "downloading %s %s with pip\n", b.project, Version); err != nil {
			return err
		}
	}
	wheel, err := b.download(ctx, scratch)
	if err != nil {
		return err
	}
	return b.unpack(wheel, dir, notices)
}

func (b build) isIn(dir string) bool {
	for _, f := range b.files {
		content, err := os.Open(filepath.Join(dir, f.name))
		if err != nil || errors.Join(f.copyChecked(io.Discard, content), content.Close()) != nil {
			return false
		}
	}
	return true
}

func (b build) download(ctx context.Context, dir string) (string, error) {
	// Naming a Python version lets any pip fetch the wheel: the library in it does not use Python.
	output, err := exec.CommandContext(ctx, "python3", "-m", "pip", "download", "--quiet", "--disable-pip-version-check",
		"--no-deps", "--only-binary=:all:", "--python-version=3.14", "--platform="+b.platform, "--dest", dir,
		b.project+"=="+Version).CombinedOutput()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if err != nil {
		lines := strings.Split(strings.TrimSpace(string(output)), "\n")
		return "", fmt.Errorf("python3 -m pip download: %s", cmp.Or(lines[len(lines)-1], err.Error()))
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	if len(entries) != 1 {
		return "", fmt.Errorf("pip left %d files, not one wheel", len(entries))
	}
	return filepath.Join(dir, entries[0].Name()), nil
}

func (b build) unpack(wheel, dir string, notices []string) (err error) {
	archive, err := zip.OpenReader(wheel)
	if err != nil {
		return fmt.Errorf("%s: %w", filepath.Base(wheel), err)
	}
	defer func() { err = errors.Join(err, archive.Close()) }()
	for _, f := range b.files {
		if err := f.extract(archive, dir, filepath.Dir(wheel)); err != nil {
			return fmt.Errorf("%s: %w", filepath.Base(wheel), err)
		}
	}
	for _, name := range notices {
		text, err := fs.ReadFile(archive, "onnxruntime/"+name)
		if err != nil {
			return fmt.Errorf("%s: %w", filepath.Base(wheel), err)
		}
		path := filepath.Join(dir, "licences", "onnxruntime", name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, text, 0o644)); err != nil {
			return err
		}
	}
	return nil
}

// extract gives the file its name only once its hash has matched.
func (f file) extract(archive *zip.ReadCloser, dir, scratch string) (err error) {
	content, err := archive.Open("onnxruntime/capi/" + f.name)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, content.Close()) }()
	pending, err := renameio.NewPendingFile(filepath.Join(dir, f.name), renameio.WithTempDir(scratch), renameio.WithPermissions(0o755))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, pending.Cleanup()) }()
	if err := f.copyChecked(pending, content); err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}

func (f file) copyChecked(to io.Writer, from io.Reader) error {
	hash := sha256.New()
	if _, err := io.Copy(io.MultiWriter(to, hash), io.LimitReader(from, f.size+1)); err != nil {
		return err
	}
	if sum := hex.EncodeToString(hash.Sum(nil)); sum != f.sha256 {
		return fmt.Errorf("%s has SHA-256 %s, not the pinned %s", f.name, sum, f.sha256)
	}
	return nil
}
