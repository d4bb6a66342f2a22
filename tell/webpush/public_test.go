package webpush

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/checkins/checkins/tell/internal/standin"
	"github.com/checkins/checkins/tell/telltest"
)

func TestIsPublic(t *testing.T) {
	for _, addr := range []string{"8.8.8.8", "100.128.0.1", "2606:4700::1", "2001:4860::1", "::ffff:8.8.8.8", "64:ff9b::808:808"} {
		assert.True(t, isPublic(netip.MustParseAddr(addr)), addr)
	}
	for _, addr := range []string{
		"0.0.0.0", "0.1.2.3", "127.0.0.2", "10.0.0.1", "172.16.0.1", "192.168.0.1", "169.254.0.1", "100.64.0.1", "198.18.0.1",
		"224.0.0.1", "255.255.255.255", "::", "::1", "fe80::1%eth0", "fd00::1", "fec0::1", "ff02::1",
		"::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "64:ff9b:1::1", "2002:a00:1::", "2001::1",
	} {
		assert.False(t, isPublic(netip.MustParseAddr(addr)), addr)
	}
}

func TestAnEndpointThatTurnsOutToBePrivateIsNotDialled(t *testing.T) {
	service := standin.Start(t, standin.Answer{Status: 201})
	keys, err := GenerateKeys()
	require.NoError(t, err)
	teller, err := New(Options{Keys: keys, Subscription: Subscription{
		Endpoint: "https://push.example.com",
		Keys:     SubscriptionKeys{P256dh: keys.Public, Auth: strings.Repeat("A", 22)},
	}})
	require.NoError(t, err)
	teller.subscription.Endpoint = service.URL // as if the name had resolved to this machine

	assert.ErrorIs(t, teller.Tell(t.Context(), telltest.Notice()), errNotPublic)
	assert.Empty(t, service.Requests())
}
