package webpush

import (
	"bytes"
	"crypto/ecdh"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	push "github.com/SherClockHolmes/webpush-go"
)

// Keys are the host's VAPID key pair, in base64url. Make them once and keep them:
// every subscription is bound to the public key that it was made with.
type Keys struct {
	// Public is the applicationServerKey that the page subscribes with.
	Public string `json:"public"`
	// Private is a secret.
	Private string `json:"private"`
}

// GenerateKeys makes a new key pair.
func GenerateKeys() (Keys, error) {
	private, public, err := push.GenerateVAPIDKeys()
	if err != nil {
		return Keys{}, fmt.Errorf("webpush: making keys: %w", err)
	}
	return Keys{Public: public, Private: private}, nil
}

func (k Keys) validate() error {
	private, err := ecdh.P256().NewPrivateKey(decode(k.Private))
	if err != nil || !bytes.Equal(private.PublicKey().Bytes(), decode(k.Public)) {
		return errors.New("want a pair from GenerateKeys")
	}
	return nil
}

// canonical rewrites base64 of either alphabet, padded or not, as unpadded base64url.
func canonical(key string) string {
	return strings.NewReplacer("+", "-", "/", "_").Replace(strings.TrimRight(strings.TrimSpace(key), "="))
}

// decode returns a key's bytes, or none if it is not base64.
func decode(key string) []byte {
	raw, err := base64.RawURLEncoding.DecodeString(canonical(key))
	if err != nil {
		return nil
	}
	return raw
}
