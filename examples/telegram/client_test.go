package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-telegram/bot/models"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const token = "123456:secret"

// request holds the parameters of every method.
type request struct {
	Offset              int64
	ChatID, Text, Query string
	Markup              struct {
		Rows [][]map[string]string `json:"inline_keyboard"`
	}
}

// readRequest takes the parameters by their names in the Bot API's documentation.
func readRequest(r *http.Request) (request, error) {
	if err := r.ParseMultipartForm(1 << 20); err != nil {
		return request{}, err
	}
	in := request{ChatID: r.FormValue("chat_id"), Text: r.FormValue("text"), Query: r.FormValue("callback_query_id")}
	in.Offset, _ = strconv.ParseInt(r.FormValue("offset"), 10, 64)
	err := json.Unmarshal([]byte(cmp.Or(r.FormValue("reply_markup"), "{}")), &in.Markup)
	return in, err
}

// botAPI is a loopback Bot API. It gives out updates as they come, and passes on all else that it is sent.
type botAPI struct {
	client
	updates chan string
	sent    chan request
	offset  atomic.Int64
	flooded atomic.Bool
}

func startBotAPI(t *testing.T) *botAPI {
	api := &botAPI{updates: make(chan string), sent: make(chan request, 10)}
	server := httptest.NewServer(api)
	t.Cleanup(server.Close)
	api.client = client{server.URL, token}
	return api
}

func (api *botAPI) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch in, err := readRequest(r); {
	case path.Dir(r.URL.Path) != "/bot"+token:
		http.Error(w, `{"ok": false, "error_code": 401, "description": "Unauthorized"}`, http.StatusUnauthorized)
	case err != nil:
		http.Error(w, `{"ok": false, "error_code": 400, "description": "Bad Request"}`, http.StatusBadRequest)
	case api.flooded.Swap(false):
		http.Error(w, `{"ok": false, "error_code": 429, "parameters": {"retry_after": 1}}`, http.StatusTooManyRequests)
	case path.Base(r.URL.Path) == "getUpdates":
		api.offset.Store(in.Offset)
		select {
		case u := <-api.updates:
			fmt.Fprintf(w, `{"ok": true, "result": [%s]}`, u)
		case <-r.Context().Done():
		}
	case path.Base(r.URL.Path) == "sendMessage":
		api.sent <- in
		fmt.Fprint(w, `{"ok": true, "result": {"message_id": 1}}`)
	default:
		api.sent <- in
		fmt.Fprint(w, `{"ok": true, "result": true}`)
	}
}

func TestFromAMessageToANotice(t *testing.T) {
	api := startBotAPI(t)
	h := host{api: api.client, data: t.TempDir(), people: []string{"1001"}}
	ctx, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- h.run(ctx) }()

	api.updates <- `{"update_id": 7, "message": {"from": {"id": 1001}, "chat": {"id": 1001, "type": "private"}, "text": "` + flightOrder + `"}}`
	card := <-api.sent
	assert.Equal(t, "1001", card.ChatID)
	keepIt := card.Markup.Rows[0][0]
	assert.Equal(t, "Keep it", keepIt["text"])
	assert.LessOrEqual(t, len(keepIt["callback_data"]), 64, "Telegram's limit")

	api.updates <- `{"update_id": 8, "callback_query": {"id": "q", "from": {"id": 1001}, "data": "` + keepIt["callback_data"] + `"}}`
	assert.Equal(t, request{Query: "q", Text: "Kept."}, <-api.sent)
	assert.GreaterOrEqual(t, api.offset.Load(), int64(8), "the first update was confirmed")

	mail := filepath.Join(h.data, "flight.eml")
	require.NoError(t, os.WriteFile(mail, []byte("Subject: Your flight\n\nFlight NW 402 now leaves at 14:05.\n"), 0o600))
	require.NoError(t, os.MkdirAll(filepath.Join(h.data, "mail", "1001"), 0o700))
	require.NoError(t, os.Rename(mail, filepath.Join(h.data, "mail", "1001", "flight.eml")))
	notice := <-api.sent
	assert.Equal(t, "1001", notice.ChatID)
	assert.Contains(t, notice.Text, "NW 402")

	stop()
	require.NoError(t, <-stopped)
}

func TestAnUpdateIsConfirmedOnlyOnceHandled(t *testing.T) {
	api := startBotAPI(t)
	ctx, stop := context.WithCancel(t.Context())
	offsets, stopped := make(chan int64), make(chan error)
	go func() {
		stopped <- api.poll(ctx, func(context.Context, *models.Update) error {
			time.Sleep(50 * time.Millisecond) // Room for an early confirmation to arrive.
			offsets <- api.offset.Load()
			return nil
		})
	}()
	api.updates <- `{"update_id": 7}`
	assert.LessOrEqual(t, <-offsets, int64(7))
	api.updates <- `{"update_id": 8}`
	assert.Equal(t, int64(8), <-offsets)
	stop()
	require.NoError(t, <-stopped)
}

func TestAPauseIsWaitedOut(t *testing.T) {
	api := startBotAPI(t)
	api.flooded.Store(true)
	require.NoError(t, api.send(t.Context(), anna, "hello"))
	assert.Equal(t, "hello", (<-api.sent).Text)
}

func TestAWrongTokenStopsTheBot(t *testing.T) {
	h := host{api: client{startBotAPI(t).endpoint, "123456:wrong"}, data: t.TempDir()}
	require.ErrorIs(t, h.run(t.Context()), errBadToken)
}

func TestErrorsHoldNoToken(t *testing.T) {
	hangsUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer hangsUp.Close()
	echoes := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, r.URL.Path, http.StatusBadGateway)
	}))
	defer echoes.Close()
	for _, endpoint := range []string{hangsUp.URL, echoes.URL, "://"} {
		err := client{endpoint, token}.send(t.Context(), anna, "hello")
		require.Error(t, err)
		assert.NotContains(t, err.Error(), token)
	}
}
