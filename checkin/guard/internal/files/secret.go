package files

import (
	"os"
	"path"
	"strings"

	"github.com/checkins/checkins/internal/pattern"
)

// All of these see lower-case paths with forward slashes.
var (
	secretName = pattern.Lazy(`^(?:` +
		`\.env(?:[*._-].*|rc)?|\.flaskenv|\.dev\.vars|` +
		`.+\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|keychain|keychain-db|keyring|tfstate)|` +
		`id_(?:rsa|dsa|ecdsa|ed25519)[^.]*(?:\.txt)?|[^.]+_(?:rsa|ecdsa|ed25519)|(?:deploy|ssh|signing)[_-]key|(?:private|secret)\.(?:gpg|asc)|` +
		`ssh_host_.*_key|secring\.gpg|private[_-]?key(?:\.(?:asc|txt|json|der))?|` +
		`[._]netrc|\.(?:npmrc|pypirc|pgpass|my\.cnf|git-credentials|htpasswd|s3cfg|boto|dockercfg|authinfo(?:\.gpg)?|vault-token|mylogin\.cnf|msmtprc|fetchmailrc)|kubeconfig|` +
		`\.?credentials(?:\.(?:json|ya?ml|toml|ini|xml|csv|db|tfrc\.json|yml\.enc))?|\.secrets?|\.?secrets?(?:\.\w+)?\.(?:json|ya?ml|toml|ini)|` +
		`(?:client_secret|service[_-]?account).*\.json|.*[_-]credentials\.json|token\.json|` +
		`\.token|(?:secrets?|passwords?|token|api[_-]?keys?|credentials)\.txt|` +
		`login data|logins\.json|key[34]\.db|cookies\.sqlite|wallet\.dat` +
		`)(?:~|\.(?:bak|backup|old|orig|save|swp))?$`)
	secretPlace = pattern.Lazy(`/(?:` +
		`\.(?:ssh|gnupg|aws|azure|kube|password-store|secrets|oci)|\.config/(?:gcloud|gh|hub|glab-cli|doctl|op|rclone|sops)|` +
		`\.?(?:composer|containers)/auth\.json|\.?huggingface/(?:stored_)?tokens?|\.gradle/gradle\.properties|` +
		`(?:google-chrome|chrome|chromium|brave-browser|microsoft.edge)/.+/cookies|secrets/[^/]+\.txt|` +
		`\.docker/config\.json|\.codex/auth\.json|\.m2/settings\.xml|\.local/share/(?:keyrings|kwalletd)|library/keychains|` +
		`etc/(?:g?shadow-?|master\.passwd|sudoers(?:\.d)?|ssl/private)|run/secrets|proc/.+/(?:environ|mem)` +
		`)(?:/|$)`)
	publicName = pattern.Lazy(`\.pub$|(?:^|[._-])(?:example|sample|template|tmpl|dist)(?:\.env)?$`)
)

// isSecret reports whether a clean absolute path is a secret file, or in a folder of them.
func isSecret(full string) bool {
	elements := parts(full)
	if len(elements) == 0 {
		return false
	}
	name := strings.TrimSpace(elements[len(elements)-1])
	if secretPlace().MatchString("/" + strings.Join(elements, "/")) {
		return !strings.HasSuffix(name, ".pub")
	}
	if !isSecretName(name) {
		return false
	}
	info, err := os.Stat(full)
	if err != nil {
		// "Stop tracking .env" is a sentence unless such a file exists.
		return !strings.Contains(name, " ") || name == "login data"
	}
	return !info.IsDir() // Python environments are often called .env.
}

func isSecretName(name string) bool {
	return secretName().MatchString(name) && !publicName().MatchString(name)
}

// SecretMatching returns the name of a common secret file that glob is written to find, if any.
func SecretMatching(glob string) string {
	fixed := strings.IndexAny(glob, "*?[")
	if fixed < 0 || fixed < 3 && glob[0] != '.' {
		return ""
	}
	for name := range strings.FieldsSeq(".env .env.local .netrc .pgpass id_rsa id_ed25519 credentials") {
		if matches(glob, name) {
			return name
		}
	}
	return ""
}

func matches(glob, name string) bool {
	matched, _ := path.Match(strings.ReplaceAll(glob, "[!", "[^"), name)
	return matched || glob == name
}
