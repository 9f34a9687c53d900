package store

import (
	"os"
	"strings"
	"time"
)

// places returns where a committed file may be. It can be retired, and stored again, while a reader looks for it.
func (w *Workspace) places(name string) []string {
	return []string{w.path(name), w.retiredPath(name), w.path(name)}
}

func (w *Workspace) retiredPath(name string) string {
	return w.path(retiredDir + "/" + strings.ReplaceAll(name, "/", "~"))
}

// retire moves a file out of sight of other tools, which would read its records twice. A file that cannot be
// moved does no harm to the engine, and the next process to commit tries again.
func (w *Workspace) retire(name string) {
	now := time.Now()
	_ = os.MkdirAll(w.path(retiredDir), 0o777)
	_ = os.Chtimes(w.path(name), now, now)
	_ = os.Rename(w.path(name), w.retiredPath(name))
}

// purge removes what has lain in a private folder for longer than an age.
func (w *Workspace) purge(dir string, age time.Duration) {
	entries, _ := os.ReadDir(w.path(dir))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > age {
			_ = os.RemoveAll(w.path(dir + "/" + entry.Name()))
		}
	}
}
