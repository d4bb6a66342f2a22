package webpush

import (
	"crypto/ecdh"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/checkins/checkins/internal/ids"
)

const (
	maxEndpoint = 4096
	authBytes   = 16
)

// Subscription is one device: the JSON of a browser's PushSubscription.
// Whoever may add one reads the notices, so take it only from a signed-in person.
type Subscription struct {
	Endpoint string           `json:"endpoint"`
	Keys     SubscriptionKeys `json:"keys"`
}

// SubscriptionKeys are what a push is encrypted for, in base64url.
type SubscriptionKeys struct {
	P256dh string `json:"p256dh"`
	Auth   string `json:"auth"`
}

// Name is the default name of the subscription's [Teller]. It does not reveal the endpoint.
func (s Subscription) Name() string { return "push-" + ids.Hash(s.Endpoint)[:12] }

// Validate says what is wrong with a subscription that a device has sent. It uses no network.
// [New] makes the same checks, eased by [Options.AllowPrivate].
func (s Subscription) Validate() error { return s.validate(false) }

func (s Subscription) validate(allowPrivate bool) error {
	if len(s.Endpoint) > maxEndpoint {
		return fmt.Errorf("the push endpoint is longer than %d bytes", maxEndpoint)
	}
	u, err := url.Parse(s.Endpoint)
	if err != nil || u.Hostname() == "" || u.User != nil || u.Scheme != "https" && (u.Scheme != "http" || !allowPrivate) {
		return errors.New("the push endpoint is not a plain https address")
	}
	if !allowPrivate && (!isPublicName(u.Hostname()) || u.Port() != "" && u.Port() != "443") {
		return errors.New("the push endpoint is not a public host name on port 443")
	}
	if _, err := ecdh.P256().NewPublicKey(decode(s.Keys.P256dh)); err != nil {
		return errors.New("the subscription's p256dh is not a P-256 public key")
	}
	if len(decode(s.Keys.Auth)) != authBytes {
		return fmt.Errorf("the subscription's auth is not %d bytes of base64url", authBytes)
	}
	return nil
}

// isPublicName refuses IP addresses in any spelling, and names that only a local network knows.
func isPublicName(host string) bool {
	labels := strings.Split(strings.TrimSuffix(strings.ToLower(host), "."), ".")
	top := labels[len(labels)-1]
	return len(labels) > 1 && !strings.Contains(host, ":") && top != "" && top[0] >= 'a' &&
		top != "localhost" && top != "local" && top != "internal"
}
