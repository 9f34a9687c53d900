package config

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"os"
	"strings"
)

// Read returns the password, or "" if the Secret names no place. A file's byte-order mark and final line ending are dropped.
// A place that is named but empty is an error, since logging in without the password would only hide the cause.
func (s Secret) Read() (string, error) {
	switch {
	case s.Env != "" && s.File != "":
		return "", errors.New("a password has both env and file; keep one")
	case s.Env != "":
		password := os.Getenv(s.Env)
		if password == "" {
			// The name is left out because a password is easily typed in its place.
			return "", errors.New("the environment variable named by password.env is empty or not set; export it")
		}
		return password, nil
	case s.File != "":
		content, err := os.ReadFile(s.File)
		if err != nil {
			return "", fmt.Errorf("password.file: %w", err)
		}
		password := strings.TrimRight(strings.TrimPrefix(string(content), "\ufeff"), "\r\n")
		if password == "" {
			return "", fmt.Errorf("password.file: %s is empty; put the password in it", s.File)
		}
		return password, nil
	}
	return "", nil
}

// Config loads the certificates. It returns nil when TLS is off.
func (t TLS) Config() (*tls.Config, error) {
	if !t.Enabled {
		if t != (TLS{}) {
			return nil, errors.New("tls has files but is not enabled; set tls.enabled to true, or remove them")
		}
		return nil, nil
	}
	settings := &tls.Config{MinVersion: tls.VersionTLS12}
	if t.CAFile != "" {
		roots, err := os.ReadFile(t.CAFile)
		if err != nil {
			return nil, fmt.Errorf("tls.ca_file: %w", err)
		}
		settings.RootCAs = x509.NewCertPool()
		if !settings.RootCAs.AppendCertsFromPEM(roots) {
			return nil, fmt.Errorf("tls.ca_file: %s holds no certificate; it must be in PEM form", t.CAFile)
		}
	}
	if (t.CertFile == "") != (t.KeyFile == "") {
		return nil, errors.New("tls.cert_file and tls.key_file go together; set both or neither")
	}
	if t.CertFile != "" {
		pair, err := tls.LoadX509KeyPair(t.CertFile, t.KeyFile)
		if err != nil {
			return nil, fmt.Errorf("tls.cert_file and tls.key_file: %w", err)
		}
		settings.Certificates = []tls.Certificate{pair}
	}
	return settings, nil
}
