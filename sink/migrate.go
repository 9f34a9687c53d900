package sink

import (
	"context"
	"fmt"
)

// migrate brings the database up to this build's version. If it is there already, only SELECT is needed.
func (s *clickHouseSink) migrate(ctx context.Context) error {
	versions, err := s.schema.migrations()
	if err != nil {
		return err
	}
	applied, err := s.appliedVersion(ctx)
	if err != nil {
		return err
	}
	if known := len(versions) - 1; applied > known {
		return fmt.Errorf("its schema is version %d, and this build knows only %d; upgrade dailyalpha, or name another database",
			applied, known)
	}
	for version := applied + 1; version < len(versions); version++ {
		for _, statement := range versions[version] {
			if err := s.conn.Exec(ctx, statement); err != nil {
				return fmt.Errorf("migration %d: %w", version, err)
			}
		}
		if version == 0 {
			continue
		}
		if err := s.insert(ctx, "migrations (version)", 1, func(int) []any { return []any{uint32(version)} }); err != nil {
			return fmt.Errorf("recording migration %d: %w", version, err)
		}
	}
	return nil
}

// appliedVersion returns -1 when there is not even a table of migrations.
func (s *clickHouseSink) appliedVersion(ctx context.Context) (int, error) {
	var version uint32
	err := s.conn.QueryRow(ctx, "SELECT max(version) FROM "+s.schema.Database()+".migrations").Scan(&version)
	if isMissing(err) {
		return -1, nil
	}
	return int(version), err
}
