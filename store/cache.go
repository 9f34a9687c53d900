package store

import (
	"encoding/binary"
	"os"

	"github.com/zeebo/xxh3"
)

// ReadCache returns what WriteCache stored under a name, or nil if that is absent or damaged.
func (w *Workspace) ReadCache(name string) []byte {
	stored, err := os.ReadFile(w.path(privateDir + "/" + name + ".cache"))
	if err != nil || len(stored) < 8 || binary.LittleEndian.Uint64(stored) != xxh3.Hash(stored[8:]) {
		return nil
	}
	return stored[8:]
}

// WriteCache stores something that can be computed again. Of two writers the later wins.
func (w *Workspace) WriteCache(name string, content []byte) error {
	stored := append(binary.LittleEndian.AppendUint64(nil, xxh3.Hash(content)), content...)
	waiting, err := writeDurably(w.path(stagingDir), stored)
	if err != nil {
		return err
	}
	return os.Rename(waiting, w.path(privateDir+"/"+name+".cache"))
}
