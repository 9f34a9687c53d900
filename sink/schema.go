package sink

import (
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"text/template"
)

// Migrations are applied in the order of their numbers and never edited once released. Every statement
// must be safe to repeat, since two engines may run it together and a crash may fall between any two.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

const firstStatements = `CREATE DATABASE IF NOT EXISTS {{.Database}} {{.OnCluster}};
CREATE TABLE IF NOT EXISTS {{.Database}}.migrations {{.OnCluster}}
(version UInt32, applied_at DateTime('Asia/Shanghai') DEFAULT now())
ENGINE = {{.Engine "migrations"}} ORDER BY version;
`

// plainName admits nothing that could end a quoted name or string, or be taken for a macro or a parameter.
var plainName = regexp.MustCompile(`^[A-Za-z0-9_][A-Za-z0-9_-]{0,127}$`)

// schema is where the tables go. Its exported methods are what a migration may use.
type schema struct {
	database, cluster string
}

func newSchema(database, cluster string) (schema, error) {
	if !plainName.MatchString(database) {
		return schema{}, fmt.Errorf("database %q is not a plain name; use letters, digits, _ and -", database)
	}
	if cluster != "" && !plainName.MatchString(cluster) {
		return schema{}, fmt.Errorf("cluster %q is not a plain name; use letters, digits, _ and -", cluster)
	}
	return schema{database, cluster}, nil
}

// Database returns the quoted name.
func (s schema) Database() string { return "`" + s.database + "`" }

// OnCluster returns the clause that runs a statement on every server, if there is a cluster.
func (s schema) OnCluster() string {
	if s.cluster == "" {
		return ""
	}
	return "ON CLUSTER `" + s.cluster + "`"
}

// Engine returns a table's engine. On a cluster the path has no shard in it, so every server holds every row,
// and it does not matter which one a writer or a reader reaches.
func (s schema) Engine(table string) string {
	if s.cluster == "" {
		return "ReplacingMergeTree"
	}
	return fmt.Sprintf("ReplicatedReplacingMergeTree('/clickhouse/tables/%s/%s/%s', '{shard}-{replica}')",
		s.cluster, s.database, table)
}

// migrations returns the statements of each version. Those of version 0 make the table that records the others.
func (s schema) migrations() ([][]string, error) {
	sources := []string{firstStatements}
	names, err := fs.Glob(migrationFiles, "migrations/*.sql")
	if err != nil {
		return nil, err
	}
	for i, name := range names {
		if !strings.HasPrefix(name, fmt.Sprintf("migrations/%04d_", i+1)) {
			return nil, fmt.Errorf("%s is out of sequence", name)
		}
		source, err := migrationFiles.ReadFile(name)
		if err != nil {
			return nil, err
		}
		sources = append(sources, string(source))
	}
	versions := make([][]string, len(sources))
	for version, source := range sources {
		if versions[version], err = s.render(source); err != nil {
			return nil, fmt.Errorf("migration %d: %w", version, err)
		}
	}
	return versions, nil
}

var statementEnd = regexp.MustCompile(`;\s*\n\s*`)

func (s schema) render(source string) ([]string, error) {
	parsed, err := template.New("").Parse(source)
	if err != nil {
		return nil, err
	}
	var script strings.Builder
	if err := parsed.Execute(&script, s); err != nil {
		return nil, err
	}
	return statementEnd.Split(strings.TrimRight(script.String(), ";\r\n"), -1), nil
}
