package secret

import (
	"regexp"
	"strings"
	"testing"
)

// The keys are made up, and put together here so that no scanner takes this file for a leak.
var (
	random = strings.Repeat("aB3dE6gH9", 4)
	pem    = "-----BEGIN RSA " + "PRIVATE KEY-----\n" + random + "\n" + random + "==\n"
)

func TestMasks(t *testing.T) {
	// Each secret is between the marks.
	for _, marked := range []string{
		"key «sk-" + "ant-api03-" + random + "» works", "«sk-" + "proj-" + random + "_x-y».", "«sk-" + strings.Repeat("a", 32) + "»",
		"«sk_" + "live_" + random[:24] + "»", "(«ghp_" + random + "»)", "«github_" + "pat_11ABC_" + random + "»", "«glpat-" + random[:20] + "»",
		"«xoxb-" + "123456789012-1234567890123-" + random[:24] + "»", "id «AKIA" + "IOSFODNN7EXAMPLE», then", "«AIza" + random[:35] + "»",
		"«AIza" + "Sy-" + random[:32] + "»", "«npm_" + random + "»", "«hf_" + random + "»", "«SG." + random[:22] + "." + random + "»",
		"«eyJ" + "hbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0." + random + "».", "https://hooks.slack" + ".com/services/«T000/B000/" + random[:24] + "»",
		"«sk-" + "proj-FAKE-FAKE-0000-1111»", "«xoxb-" + "1234-5678-abcdefgh»",
		`line\n«ghp_` + random + `»`, "鍵は«ghp_" + random + "»です",
		"before «" + pem + "-----END RSA PRIVATE KEY-----» after", "«" + strings.TrimSpace(pem) + "»\nwas cut short",
		"postgres://app:«hunter2»@db.example.com:5432/app", "redis://:«pa/w0rd»@cache", "https://u:«p@ss»@host/a@b", "amqp://guest:«guest»@localhost",
		"password=«hunter22» next", "DB_PASSWORD=«swordfish»", `"password": "«correct horse»"`, `{\"password\":\"«swordfish»\"}`,
		"password: «s3cr3t!x»", "the password is «hunter22».", "--password «hunter22»", "?user=a&password=«abcd»&x=1",
		"AWS_SECRET_ACCESS_KEY=«wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY»", "api_key: «" + random + "»", "X-Api-Key: «" + random + "»",
		"apiKey = '«" + random + "»'", "token=«0123456789abcdef0123456789abcdef01234567»", "Authorization: Bearer «" + random + "»",
		"Authorization: Basic «dXNlcjpwYXNz»", "a «ghp_" + random + "» and b://c:«d1»@e",
	} {
		text, want := strings.NewReplacer("«", "", "»", "").Replace(marked), regexp.MustCompile("«[^»]*»").ReplaceAllString(marked, Placeholder)
		if got := Mask(text); got != want || !Contains(text) || Contains(got) {
			t.Errorf("%q\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestOrdinaryTextSurvives(t *testing.T) {
	for _, text := range []string{
		"fixed in 3f786850e387550fdab836ed7e6dc881de23001b", "commit: 3f786850e387550fdab836ed7e6dc881de23001b",
		"sha256:" + strings.Repeat("9f86d081", 8), "5e0f0bea-52a7-446a-be50-ac49eaf593ef",
		"task-force-management-review-2026", "sk-learn-pipeline-notes-v2", "npm_config_registry_override_for_tests", "ASIA is large", "keys start with sk-ant- or ghp_",
		"the token: expires after an hour", "password: required", "a password is hashed with bcrypt", "the password reset flow", "max_tokens=4096",
		"password = os.Getenv(\"DB_PASSWORD\")", "PASSWORD=$DB_PASSWORD", "token: ${{ secrets.GITHUB_TOKEN }}", "password=<yours>", "api_key=process.env.KEY_2",
		"Bearer authentication is used", "token refresh_token_rotation_v2", "if password == other {", "cache_key=user:12345:profile", "primary key: id",
		"git@example.com:a/b.git", "ssh://git@example.com:22/a", "http://localhost:8080/@scope/pkg", "https://example.com/a:b@c", "http://[::1]:80/a@b",
		"postgres://app:${PASSWORD}@db", "it starts with -----BEGIN PRIVATE KEY----- and more", "-----BEGIN CERTIFICATE-----\n" + random,
		"TestPasswordResetSendsExactlyOneEmail2", "internal/base/secret/token.go:12-40", "see token internal/auth/oauth2/token.go", "",
	} {
		if got := Mask(text); got != text || Contains(text) {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func FuzzMask(f *testing.F) {
	for _, seed := range []string{pem, "a://b:c@d", `password="a b"`, "token=ghp_" + random, "eyJ" + random + ".a", "Authorization: Basic "} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		masked := Mask(text)
		if Contains(masked) || Contains(text) == (masked == text) {
			t.Fatalf("%q became %q", text, masked)
		}
	})
}

func BenchmarkContains(b *testing.B) {
	line := `{"id":"5e0f0bea-52a7-446a-be50-ac49eaf593ef","type":"convention","subject":"money is cents","insight":"Amounts are whole ` +
		`cents, never floats: rounding once broke the invoices.","confidence":0.5,"created_at":"2026-12-25T12:17:32.243Z"}`
	b.SetBytes(int64(len(line)))
	for b.Loop() {
		if Contains(line) {
			b.Fatal("found a secret")
		}
	}
}
