package monitor

import (
	"crypto/sha256"
	"crypto/subtle"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/dailyalpha/dailyalpha/config"
	"github.com/dailyalpha/dailyalpha/internal/uplot"
)

const (
	maxHeaderBytes = 8 << 10
	requestTimeout = 30 * time.Second
	// maxWaiting is how many requests for data may be under way. More are refused at once.
	maxWaiting = 32
	// contentPolicy lets the page load nothing, and reach nothing, but this server.
	contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

//go:embed web
var web embed.FS

// Server is a monitor that listens.
type Server struct {
	URL string
	io.Closer
}

// Listen starts serving on the address of the settings.
func (m *Monitor) Listen(log *zap.Logger) (*Server, error) {
	settings := m.settings.Monitor
	if err := settings.CheckListen(); err != nil {
		return nil, err
	}
	token, err := settings.Token.Read()
	if err != nil {
		return nil, fmt.Errorf("monitor.token: %w", err)
	}
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, errors.New("monitor.token must be printable ASCII without spaces, since it is sent in a header")
	}
	listener, err := net.Listen("tcp", settings.Listen)
	if err != nil {
		return nil, fmt.Errorf("the dashboard cannot listen: %w; give each engine its own port with --listen or monitor.listen, where port 0 takes a free one", err)
	}
	host, _, _ := net.SplitHostPort(settings.Listen)
	server := &http.Server{
		Handler: guard(m.routes(token), token == "" && config.IsLoopback(host)), ErrorLog: zap.NewStdLog(log),
		MaxHeaderBytes: maxHeaderBytes, ReadTimeout: requestTimeout, WriteTimeout: requestTimeout,
	}
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			log.Error("the dashboard has stopped", zap.Error(err))
		}
	}()
	return &Server{URL: "http://" + listener.Addr().String(), Closer: server}, nil
}

func (m *Monitor) routes(token string) http.Handler {
	mux, data := http.NewServeMux(), http.NewServeMux()
	data.Handle("GET /metrics", m.metrics())
	data.Handle("GET /api/status", endpoint(func(url.Values) (any, error) { return m.Status(), nil }))
	data.Handle("GET /api/market", endpoint(func(url.Values) (any, error) { return m.marketSeries() }))
	data.Handle("GET /api/scores", endpoint(m.scores, "signal", "date", "kind", "limit", "offset"))
	data.Handle("GET /api/stock", endpoint(m.stock, "signal", "q"))
	private := requireToken(token, bounded(data))
	mux.Handle("GET /metrics", private)
	mux.Handle("GET /api/", private)
	mux.Handle("GET /healthz", m.probe(unhealthy))
	mux.Handle("GET /readyz", m.probe(unready))
	// The page holds no data, so a browser gets it without the token, and the page then asks for that.
	page, _ := fs.Sub(web, "web") // it is embedded
	mux.Handle("GET /", http.FileServerFS(page))
	for name, content := range map[string]string{"uplot.js": uplot.Script, "uplot.css": uplot.Style} {
		mux.HandleFunc("GET /"+name, func(w http.ResponseWriter, r *http.Request) {
			http.ServeContent(w, r, name, time.Time{}, strings.NewReader(content))
		})
	}
	return mux
}

// guard can refuse names other than this machine's. Any site could point its own at 127.0.0.1, and so read the scores
// through a browser here.
func guard(next http.Handler, localOnly bool) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", contentPolicy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		if localOnly && !config.IsLoopback((&url.URL{Host: r.Host}).Hostname()) {
			fail(w, refuse(http.StatusForbidden, "without monitor.token this engine answers only as localhost or 127.0.0.1"))
			return
		}
		next.ServeHTTP(w, r)
	})
}

func requireToken(token string, next http.Handler) http.Handler {
	wanted := sha256.Sum256([]byte(token)) // hashes have one length, so the time taken tells nothing of the token's
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		scheme, given, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		hash := sha256.Sum256([]byte(given))
		if token != "" && (!strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(hash[:], wanted[:]) != 1) {
			w.Header().Set("WWW-Authenticate", "Bearer")
			fail(w, refuse(http.StatusUnauthorized, "send monitor.token in the header Authorization: Bearer TOKEN"))
			return
		}
		next.ServeHTTP(w, r)
	})
}

func bounded(next http.Handler) http.Handler {
	places := make(chan struct{}, maxWaiting)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		select {
		case places <- struct{}{}:
			defer func() { <-places }()
			next.ServeHTTP(w, r)
		default:
			fail(w, refuse(http.StatusTooManyRequests, "%d requests are under way already; try again", maxWaiting))
		}
	})
}
