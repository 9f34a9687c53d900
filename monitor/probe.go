package monitor

import (
	"io"
	"net/http"

	"github.com/dailyalpha/dailyalpha/service"
)

// probe answers from the watch alone, so that it waits for no other request. It needs no token, so it gives only a code.
func (m *Monitor) probe(failing func(service.State) Code) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if code := failing(m.Watch.State()); code != "" {
			http.Error(w, string(code), http.StatusServiceUnavailable)
			return
		}
		_, _ = io.WriteString(w, "ok\n") // the client may have gone
	})
}

// unhealthy names only what a restart would mend.
func unhealthy(state service.State) Code {
	if isStuck(state) {
		return Stuck
	}
	return ""
}

// unready says why an engine could not score a bar that came now. A standby is ready.
func unready(state service.State) Code {
	switch {
	case state.Beat.IsZero():
		return Starting
	case state.Troubles[service.Stage{Name: service.Storing}] != "":
		return StorageFailing
	case state.Troubles[service.Stage{Name: service.Reading}] != "":
		return KafkaFailing
	case state.CaughtUp.IsZero():
		return CatchingUp
	}
	return unhealthy(state)
}
