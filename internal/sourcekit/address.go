package sourcekit

import (
	"errors"
	"net/url"
	"strings"
)

// WebAddress parses an http or https address. Its error leaves out the address, which may be a secret.
func WebAddress(address string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return nil, errors.New("not an address that starts with https:// or http://")
	}
	return u, nil
}
