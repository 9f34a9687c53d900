package monitor

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// refusal is an error that is the request's fault.
type refusal struct {
	error
	status int
}

func refuse(status int, format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), status}
}

// endpoint answers in JSON. It refuses a parameter that it does not know, since a mistyped date would get other scores.
func endpoint(answer func(url.Values) (any, error), parameters ...string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var value any
		var body []byte
		query, err := queryOf(r, parameters)
		if err == nil {
			value, err = answer(query)
		}
		if err == nil {
			body, err = json.Marshal(value)
		}
		if err != nil {
			fail(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(append(body, '\n')) // the client may have gone
	})
}

func queryOf(r *http.Request, parameters []string) (url.Values, error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, refuse(http.StatusBadRequest, "the query cannot be read: %v", err)
	}
	for name, values := range query {
		if !slices.Contains(parameters, name) {
			return nil, refuse(http.StatusBadRequest, "there is no parameter %.40q; %s takes [%s]", name, r.URL.Path, strings.Join(parameters, ", "))
		} else if len(values) > 1 {
			return nil, refuse(http.StatusBadRequest, "%s is given twice", name)
		}
	}
	return query, nil
}

func number(query url.Values, name string, usual, least, most int) (int, error) {
	if !query.Has(name) {
		return usual, nil
	}
	n, err := strconv.Atoi(query.Get(name))
	if err != nil || n < least || n > most {
		return 0, refuse(http.StatusBadRequest, "%s is %.40q, and must be from %d to %d", name, query.Get(name), least, most)
	}
	return n, nil
}

func fail(w http.ResponseWriter, err error) {
	status := http.StatusInternalServerError
	if refused, is := errors.AsType[refusal](err); is {
		status = refused.status
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string]string{"error": err.Error()}) // the client may have gone
}
