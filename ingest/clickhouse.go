package ingest

import (
	"context"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/chconn"
)

// ReadQuery is ReadFile for the result of a SELECT. Records are numbered as they arrive.
func (f FileReader) ReadQuery(ctx context.Context, settings config.ClickHouse, query string, each func(Chunk) error) (Reading, error) {
	s := &source{FileReader: f, each: each, share: func() float64 { return 0 }}
	if err := s.readQuery(ctx, settings, query); err != nil {
		return s.Reading, fmt.Errorf("query: %w", err)
	}
	return s.Reading, nil
}

func (s *source) readQuery(ctx context.Context, settings config.ClickHouse, query string) error {
	const chunkRows = 1 << 16
	conn, err := chconn.Open(settings, 0, nil)
	if err == nil {
		defer conn.Close() //nolint:errcheck // only read
		err = conn.Ping(ctx)
	}
	if err != nil {
		return fmt.Errorf("clickhouse %s: %w; check clickhouse in the settings", strings.Join(settings.Addresses, ", "), err)
	}
	// As a subquery, a statement that would change something is a mistake of syntax.
	result, err := conn.Query(ctx, "SELECT * FROM (\n"+strings.TrimRight(query, "; \t\r\n")+"\n)")
	if err != nil {
		return fmt.Errorf("%w (give one SELECT, and name its tables as database.table)", err)
	}
	defer result.Close() //nolint:errcheck // Err has the same
	if err := s.start(s.FileReader.plan(result.Columns(), 0)); err != nil {
		return err
	}
	var values []any
	var types []string
	for _, column := range result.ColumnTypes() {
		values, types = append(values, reflect.New(column.ScanType()).Interface()), append(types, column.DatabaseTypeName())
	}
	parsers := s.expect(chunkRows)
	for record := 1; result.Next(); record++ {
		for _, value := range values {
			reflect.ValueOf(value).Elem().SetZero() // the driver leaves some targets alone at a NULL
		}
		if err := result.Scan(values...); err != nil {
			return err
		}
		for i, parser := range parsers {
			if parser != nil {
				s.rows.refuse(s.rows.count, parser.Parse(spell(values[i], types[i])))
			}
		}
		s.rows.count++
		if s.lines = append(s.lines, record); record%chunkRows == 0 {
			if err := s.pause(); err != nil {
				return err
			}
			parsers = s.expect(chunkRows)
		}
	}
	if err := result.Err(); err != nil {
		return err
	}
	return s.end()
}

// spell gives a scanned value as a file would, so that a Float32 or a Decimal has the bits of its text.
func spell(scanned any, columnType string) string {
	value := reflect.ValueOf(scanned)
	for value.Kind() == reflect.Pointer {
		if value = value.Elem(); !value.IsValid() {
			return ""
		}
	}
	switch plain := value.Interface().(type) {
	case string:
		return strings.TrimRight(plain, "\x00") // a FixedString's padding
	case float32, float64:
		return strconv.FormatFloat(value.Float(), 'f', -1, value.Type().Bits())
	case time.Time:
		if !strings.Contains(columnType, "DateTime") {
			return plain.Format(time.DateOnly)
		}
		return plain.Format(time.RFC3339)
	default:
		return fmt.Sprint(plain)
	}
}
