package secret

import (
	"regexp"
	"strings"
	"testing"

	"github.com/sessionorchestrator/session-orchestrator/internal/base/store"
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

func TestOrdinaryWaysToWriteOne(t *testing.T) {
	for _, form := range []string{
		"**Password:** V", "**Password**: V", "Password: **V**", "__Token__: `V`", "- *secret:* V", "| Password | V |", "密码 password：V",
		"--api-key V", "run --token V --fast", "--client-secret 'V'", "--pass V", "-storepass V", "--key=V", "mysql -u root -pV app",
		"sshpass -p V ssh -p 2222 host", "docker login -u me -p V", "redis-cli -a V", "curl -u admin:V https://example.com",
		"SECRET_KEY_BASE=V", "secret_key_base: V", "STRIPE_KEY=V", "API_KEY_PROD=V", "DB_PASSWORD_2=V", "PGPASSWORD=V psql", "APP_PASS=V", "ENV JWT_SECRET V",
		"Server=db;Uid=app;Pwd=V;", "User ID=app;Password=V;", "AccountKey=V;", "user: app, pass: V", "pw: V", "Passwort: V", "credentials: V", "_auth=V",
		"clientSecret := \"V\"", "'password' => 'V'", "config['api_key']      = 'V'", "define('DB_PASSWORD', 'V');", "setPassword(\"V\")",
		"<password>V</password>", "<add key=\"ApiKey\" value=\"V\"/>", "- name: DB_PASSWORD\n  value: V", "password:\n  V",
		"the API key is V.", "The password for staging is V", "set the secret to V", "API key (prod): V", "login app password V",
		"IDENTIFIED BY 'V'", "WITH PASSWORD 'V'", "https://V@example.com/a.git", "https://example.com/?key=V&x=1", "Authorization: V", "Cookie: V",
	} {
		for _, v := range []string{"q7Zp2LmX9vKd4RtB", "kTqZmWpLxRvNbHsJ", "x8k2m9q4w7z1v5n3"} {
			at := strings.LastIndex(form, "V")
			text := form[:at] + v + form[at+1:]
			if got, want := Mask(text), strings.Replace(text, v, Placeholder, 1); got != want {
				t.Errorf("%q became %q", text, got)
			}
		}
	}
}

func TestMaskJSONKnowsAValueByItsKey(t *testing.T) {
	for text, want := range map[store.Value]store.Value{
		`{"n": 1.0, "password": "sword\"fish", "more": {"apiKey": ["q7Zp2LmX9vKd4RtB"]}}`: `{"n": 1.0, "password": "[REDACTED]", "more": {"apiKey": ["[REDACTED]"]}}`,
		`{"insight":"pass\u0077ord=hunter22"}`:                                            `{"insight":"password=[REDACTED]"}`,
		`{"subject":"api key","source_session":"ses_q7Zp2LmX9vKd4RtB","a":"\u00e9"}`:      `{"subject":"api key","source_session":"ses_q7Zp2LmX9vKd4RtB","a":"\u00e9"}`,
	} {
		if got := MaskJSON(text); got != want {
			t.Errorf("%s became %s", text, got)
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
		"Deploy with RENDER_PASS=shadow set.", "RENDER_PASS=gbuffer2", "FOO_PASS=second", "BYPASS=always", "tests pass: 120ms", "PWD=/home/me/app2", "USE_PASSWORD=enabled",
		"PASSWORD_MIN_LENGTH=12", "TOKEN_TTL=3600s", "SECRET_NAME=prod8Db2024x1", "token_endpoint: https://example.com/oauth2/v1beta1token", "password: argon2id",
		"--password-stdin is safer", "pass --api-key before the command", "--token-file token2.txt", "mkdir -p build2/out", "docker run -p 8080:80 -u 1000:1000", "mysql -p app_db1",
		"the key is UserAccountIdentifier", "key: 5e0f0bea-52a7-446a-be50-ac49eaf593ef", "CACHE_KEY=q7Zp2LmX9vKd4RtB", "public key: q7Zp2LmX9vKd4RtB", "auth: OAuth2TokenProvider",
		"the token fix is 3f786850e387550fdab836ed7e6dc881de23001b", "**Password:** see the vault", "| Password | hashed |", "the secret is getApiKeyForUserID",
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
