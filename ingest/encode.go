package ingest

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/dailyalpha/dailyalpha/market/dataset"
)

// EncodeJSON returns each record as a message, without its absent optional values.
func EncodeJSON(t *dataset.Table) [][]byte {
	columns, keys := t.Formatters(), make([][]byte, len(t.Columns))
	for i, column := range columns {
		keys[i] = append(appendString([]byte{','}, column.Name), ':')
	}
	messages := make([][]byte, t.Len())
	var message []byte
	for row := range messages {
		message = message[:0]
		for i, column := range columns {
			isNull := column.IsNull(row)
			if column.Optional && isNull {
				continue
			}
			switch message = append(message, keys[i]...); {
			case isNull:
				message = append(message, "null"...)
			case column.Type == dataset.Number, column.Type == dataset.Integer, column.Type == dataset.Flag:
				message = column.Append(message, row)
			case column.Type == dataset.Text:
				message = appendString(message, column.Texts[row])
			default:
				message = append(column.Append(append(message, '"'), row), '"')
			}
		}
		message = append(message, '}')
		message[0] = '{'
		messages[row] = slices.Clone(message)
	}
	return messages
}

func appendString(message []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // a string always encodes
	return append(message, quoted...)
}

// EncodeArrow returns a table as one message.
func EncodeArrow(t *dataset.Table) ([]byte, error) {
	var message bytes.Buffer
	writer := ipc.NewWriter(&message, ipc.WithSchema(t.ArrowSchema()))
	err := errors.Join(writer.Write(t.Arrow()), writer.Close())
	return message.Bytes(), err
}
