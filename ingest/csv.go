package ingest

import (
	"fmt"
	"io"
	"strings"

	"github.com/dailyalpha/dailyalpha/market/dataset"
	"github.com/dailyalpha/dailyalpha/store/tablefile"
)

// csvFile takes one record from each line, so that a stray quote costs one record and not the rest of the file.
type csvFile struct {
	*source
	text          string // what is left of the block
	number        int    // of the last line taken from it
	title, header string
	separator     byte
	style         numberStyle
	day, clock    int // the columns that make a time together, or −1
	parsers       []*dataset.Parser
	cells         []string
}

func (s *source) readCSV(file io.Reader) (err error) {
	text := s.decode(file)
	defer spareBlocks.Put(text)
	c := &csvFile{source: s, day: -1, clock: -1}
	if c.text, err = text.next(); err != nil {
		return err
	}
	if err := c.findHeader(); err != nil {
		return err
	}
	c.followRecords()
	for {
		if err := c.addBlock(); err != nil {
			return err
		}
		if c.text, err = text.next(); err != nil || c.text == "" {
			return err
		}
	}
}

func (c *csvFile) nextLine() (line string, err error) {
	line, c.text, _ = strings.Cut(c.text, "\n")
	if c.number++; len(line) > maxLineBytes {
		return "", fmt.Errorf("line %d is longer than the limit of %d bytes", c.number, maxLineBytes)
	}
	return strings.TrimSuffix(line, "\r"), nil
}

func (c *csvFile) addBlock() error {
	// A record needs a byte for each column, however many empty lines there are.
	c.parsers = c.expect(min(strings.Count(c.text, "\n")+1, len(c.text)/(2*len(c.plan.header))+1))
	mayBePlain := c.style == decimalPoint && c.clock < 0
	for c.text != "" {
		line, err := c.nextLine()
		if err != nil {
			return err
		}
		if line == "" || (line[0] < '0' || line[0] > '9') && isBlank(line) {
			continue
		}
		if mayBePlain && c.addPlain(line) {
			c.rows.count++
		} else if err := c.addAny(line); err != nil {
			return err
		}
		if len(c.lines) < c.rows.count {
			c.lines = append(c.lines, c.number)
		}
	}
	return c.pause()
}

func (c *csvFile) addAny(line string) error {
	read := c.rows
	read.truncate(read.count)
	if strings.TrimPrefix(line, "\ufeff") == c.header {
		c.note(c.number, "passed over the header where it is repeated")
		return nil
	}
	cells, refusal := c.split(line)
	if c.isRemark(cells) {
		c.note(c.number, "passed over a line of words, such as a footer")
		return nil
	}
	if refusal != nil {
		read.addRefused(refusal)
		return nil
	}
	if c.clock >= 0 {
		clock := strings.TrimSpace(cells[c.clock])
		if len(clock) == len("931") {
			clock = "0" + clock
		}
		cells[c.clock] = strings.TrimSpace(cells[c.day]) + " " + clock
	}
	for i, parser := range c.parsers {
		if parser == nil {
			continue
		}
		if parser.Type == dataset.Text && !isText(cells[i]) {
			return fmt.Errorf("line %d: %w", c.number, errEncoding)
		}
		read.refuse(read.count, c.parse(parser, cells[i]))
	}
	read.count++
	return nil
}

// isRemark reports whether a line has only a first cell, and that is no record's beginning.
func (c *csvFile) isRemark(cells []string) bool {
	if len(c.parsers) == 1 || len(cells) == 0 || !isBlank(strings.Join(cells[1:], "")) {
		return false
	}
	words := strings.TrimSpace(cells[0])
	digit := strings.IndexAny(words, "0123456789")
	return len(words) > len("SHSE.") && (digit < 0 || digit > len("SHSE."))
}

func (c *csvFile) parse(parser *dataset.Parser, cell string) *dataset.Refusal {
	switch parser.Type {
	case dataset.Number, dataset.Integer:
		plain, refusal := c.style.plain(parser.Name, cell)
		if refusal != nil {
			parser.PadTo(parser.Len() + 1)
			return refusal
		}
		cell = plain
	case dataset.Text:
		cell = tablefile.Unguard(cell)
	case dataset.Symbol:
		if strings.HasPrefix(cell, "=") { // a quoted ="000001"
			cell = strings.Trim(cell, `="`)
		}
	}
	return parser.Parse(cell)
}

// split returns a line's cells, one for each column of the header. They are valid until the next call.
func (c *csvFile) split(line string) ([]string, *dataset.Refusal) {
	header := c.plan.header
	cells, err := splitLine(line, c.separator, c.cells)
	if c.cells = cells; err != nil {
		return cells, dataset.Refuse(dataset.Malformed, "%v", err)
	}
	// A separator at the end of the lines, or of the header alone, adds nothing.
	for len(cells) > len(header) && strings.TrimSpace(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	for len(cells) < len(header) && strings.TrimSpace(header[len(cells)]) == "" {
		cells = append(cells, "")
	}
	if len(cells) != len(header) {
		return cells, dataset.Refuse(dataset.Malformed, "the line has %d cells and the header %d", len(cells), len(header))
	}
	return cells, nil
}
