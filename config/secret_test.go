package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func fileHolding(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "secret")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSecretKeepsSpacesButNotTheLineEnding(t *testing.T) {
	t.Setenv("SECRET_TEST_PASSWORD", " open sesame ")
	for secret, want := range map[Secret]string{
		{}:                            "",
		{Env: "SECRET_TEST_PASSWORD"}: " open sesame ",
		{File: fileHolding(t, " open sesame \r\n")}: " open sesame ",
	} {
		if got, err := secret.Read(); got != want || err != nil {
			t.Errorf("%+v gave %q, %v", secret, got, err)
		}
	}
}

func TestSecretThatIsNamedButAbsentIsAnError(t *testing.T) {
	for secret, want := range map[Secret]string{
		{Env: "sesame"}:                              "export it",
		{Env: "sesame", File: "password"}:            "keep one",
		{File: fileHolding(t, "\n")}:                 "is empty",
		{File: filepath.Join(t.TempDir(), "absent")}: "password.file",
	} {
		if _, err := secret.Read(); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%+v gave %v, want %q", secret, err, want)
		}
	}
}

func TestTLSFilesThatCannotBeUsedAreErrors(t *testing.T) {
	junk := fileHolding(t, "not PEM")
	for settings, want := range map[TLS]string{
		{CAFile: junk}:                                 "not enabled",
		{Enabled: true, CAFile: junk}:                  "no certificate",
		{Enabled: true, CertFile: junk}:                "both or neither",
		{Enabled: true, CertFile: junk, KeyFile: junk}: "tls.cert_file",
	} {
		if _, err := settings.Config(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %q", settings, err, want)
		}
	}
}
