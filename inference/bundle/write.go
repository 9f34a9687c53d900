package bundle

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"
)

// Write completes a bundle whose seeds' files are already in dir: it hashes them and writes the manifest.
// A zero Format means the current one, and an empty Outputs.Score means "score". It refuses what Open or Verify would.
func Write(dir string, m Manifest) error {
	text, err := encode(dir, m)
	if err != nil {
		return fmt.Errorf("writing the bundle in %s: %w", dir, err)
	}
	return renameio.WriteFile(filepath.Join(dir, ManifestName), text, 0o644)
}

func encode(dir string, m Manifest) ([]byte, error) {
	if m.Format == 0 {
		m.Format = Format
	}
	if m.Outputs.Score == "" {
		m.Outputs.Score = "score"
	}
	if err := m.validate(); err != nil {
		return nil, err
	}
	m.Seeds = slices.Clone(m.Seeds)
	for i := range m.Seeds {
		seed := &m.Seeds[i]
		graph, err := readLimited(os.DirFS(dir), seed.Graph.Name, MaxGraphBytes)
		if err != nil {
			return nil, err
		}
		probes, err := readLimited(os.DirFS(dir), seed.Probes.Name, MaxProbesBytes)
		if err != nil {
			return nil, err
		}
		if _, err := m.parseProbes(probes); err != nil {
			return nil, fmt.Errorf("%s: %w", seed.Probes.Name, err)
		}
		seed.Graph.SHA256, seed.Probes.SHA256 = hashOf(graph), hashOf(probes)
	}
	text, err := json.MarshalIndent(m, "", "  ")
	return append(text, '\n'), err
}

// CopyTo writes the manifest and the files it names, each checked and synced, into a folder that exists.
// The copy has the same Hash.
func (b *Bundle) CopyTo(dir string) error {
	for _, seed := range b.Seeds {
		if _, err := b.ReadProbes(seed); err != nil {
			return err
		}
		if err := b.copyFile(dir, seed.Probes, MaxProbesBytes); err != nil {
			return err
		}
		if err := b.copyFile(dir, seed.Graph, MaxGraphBytes); err != nil {
			return err
		}
	}
	return renameio.WriteFile(filepath.Join(dir, ManifestName), b.manifest, 0o644, renameio.WithTempDir(dir))
}

func (b *Bundle) copyFile(dir string, file File, limit int64) error {
	content, err := b.read(file, limit)
	if err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(dir, file.Name), content, 0o644, renameio.WithTempDir(dir))
}
