package bundle

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Bundle is a checked manifest and the folder it came from.
type Bundle struct {
	Manifest
	// Hash identifies the bundle. It is a short hash of the manifest's bytes, which hold the hash of every other file.
	Hash string

	files    fs.FS
	manifest []byte
}

// Open reads and checks the manifest at the root of fsys. The other files are checked when they are read.
func Open(fsys fs.FS) (*Bundle, error) {
	text, err := readLimited(fsys, ManifestName, MaxManifestBytes)
	if err != nil {
		return nil, err
	}
	b := &Bundle{Hash: hashOf(text)[:16], files: fsys, manifest: text}
	if err := b.parse(); err != nil {
		return nil, fmt.Errorf("%s: %w", ManifestName, err)
	}
	return b, nil
}

func (b *Bundle) parse() error {
	// The format goes first: a newer manifest should be called newer, not faulted for its new fields.
	var header struct {
		Format int `json:"format"`
	}
	if err := json.Unmarshal(b.manifest, &header); err != nil {
		return fmt.Errorf("%w; restore the file or export the bundle again", err)
	}
	if header.Format != Format {
		return formatError(header.Format)
	}
	if err := decodeStrictly(b.manifest, &b.Manifest); err != nil {
		return err
	}
	if err := b.validate(); err != nil {
		return err
	}
	return b.validateHashes()
}

// String names the bundle as messages do: "model gru 2021-01-04".
func (b *Bundle) String() string { return fmt.Sprintf("model %s %s", b.Model, b.FirstDate) }

// ReadGraph returns a seed's ONNX file, once it has matched its hash.
func (b *Bundle) ReadGraph(seed Seed) ([]byte, error) { return b.read(seed.Graph, MaxGraphBytes) }

// ReadGraphFile reads an ONNX file that is in no bundle yet, unless it is past the limit.
func ReadGraphFile(path string) ([]byte, error) {
	return readLimited(os.DirFS(filepath.Dir(path)), filepath.Base(path), MaxGraphBytes)
}

// Verify reads every file and reports the first that is missing, altered or malformed. It runs no graph.
func (b *Bundle) Verify() error {
	for _, seed := range b.Seeds {
		if _, err := b.ReadGraph(seed); err != nil {
			return err
		}
		if _, err := b.ReadProbes(seed); err != nil {
			return err
		}
	}
	return nil
}

func (b *Bundle) read(file File, limit int64) ([]byte, error) {
	content, err := readLimited(b.files, file.Name, limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; restore the file or export the bundle again", b, err)
	}
	if hashOf(content) != file.SHA256 {
		return nil, fmt.Errorf("%s: %s does not match its hash in the manifest; restore the file or export the bundle again",
			b, file.Name)
	}
	return content, nil
}

func readLimited(fsys fs.FS, name string, limit int64) ([]byte, error) {
	info, err := fs.Stat(fsys, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a plain file", name)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s has %d bytes, over the limit of %d", name, info.Size(), limit)
	}
	return fs.ReadFile(fsys, name)
}

func decodeStrictly(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("text follows the end of the JSON")
	}
	return nil
}

func hashOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}
