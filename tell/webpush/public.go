package webpush

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"syscall"

	"github.com/checkins/checkins/internal/httpx"
)

var errNotPublic = errors.New("the push endpoint is not on the public internet")

// publicClient connects only to public addresses. It checks each as it is dialled,
// and uses no proxy, so a name cannot resolve one way for the check and another for the request.
func publicClient() *http.Client {
	dialer := net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		if to, err := netip.ParseAddrPort(address); err != nil || !isPublic(to.Addr()) {
			return errNotPublic
		}
		return nil
	}}
	return &http.Client{
		Timeout:   httpx.Timeout,
		Transport: &http.Transport{DialContext: dialer.DialContext, ForceAttemptHTTP2: true, DisableKeepAlives: true},
	}
}

func isPublic(addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	in := func(prefix string) bool { return netip.MustParsePrefix(prefix).Contains(addr) }
	if in("64:ff9b::/96") { // NAT64, by which a host with only IPv6 reaches IPv4
		raw := addr.As16()
		return isPublic(netip.AddrFrom4([4]byte(raw[12:])))
	}
	if addr.Is6() {
		// Of the global range, these hold tunnels, which wrap an IPv4 address, and documentation.
		return in("2000::/3") && !slices.ContainsFunc([]string{"2001::/23", "2002::/16", "2001:db8::/32", "3fff::/20"}, in)
	}
	reserved := []string{
		"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "192.0.2.0/24",
		"198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24", "240.0.0.0/4",
	}
	return addr.IsGlobalUnicast() && !addr.IsPrivate() && !slices.ContainsFunc(reserved, in)
}
