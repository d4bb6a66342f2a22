package main

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	tg "github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"
)

const (
	// longPoll is how long Telegram holds getUpdates open.
	longPoll        = 50 * time.Second
	pauseAfterError = 5 * time.Second
)

var errBadToken = errors.New("the bot's token was refused")

// client is the bot's side of the chat. Package tell/telegram sends the notices.
type client struct{ endpoint, token string }

func (c client) open(opts ...tg.Option) (*tg.Bot, error) {
	return tg.New(c.token, append(opts, tg.WithServerURL(c.endpoint), tg.WithSkipGetMe())...)
}

// poll hands each update to handle until ctx ends. The next request confirms it, so a crash loses none.
func (c client) poll(ctx context.Context, handle func(context.Context, *models.Update) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	onUpdate := func(_ context.Context, _ *tg.Bot, u *models.Update) {
		if err := handle(ctx, u); err != nil {
			slog.Warn("an update failed", "id", u.ID, "error", err)
		}
	}
	onError := func(err error) {
		if err = forLog(err); errors.Is(err, errBadToken) {
			stop(err)
		} else if ctx.Err() == nil {
			slog.Warn("no updates were read", "error", err)
			sleep(ctx, pauseAfterError)
		}
	}
	batch := &oneBatch{}
	api, err := c.open(tg.WithHTTPClient(longPoll, batch), tg.WithNotAsyncHandlers(), tg.WithDefaultHandler(onUpdate), tg.WithErrorsHandler(onError))
	if err != nil {
		return err
	}
	for ctx.Err() == nil {
		batch.asked = false
		api.Start(ctx)
	}
	if errors.Is(context.Cause(ctx), errBadToken) {
		return errBadToken
	}
	return nil
}

// oneBatch cancels a run's second request, which would confirm an update that is still being handled.
// Start then returns once the handler has, and the next run confirms it.
type oneBatch struct{ asked bool }

func (b *oneBatch) Do(req *http.Request) (*http.Response, error) {
	if b.asked {
		return nil, context.Canceled
	}
	b.asked = true
	return (&http.Client{Timeout: longPoll + 10*time.Second}).Do(req)
}

func (c client) send(ctx context.Context, to user, text string, buttons ...button) error {
	m := &tg.SendMessageParams{ChatID: to.ID, Text: text, LinkPreviewOptions: &models.LinkPreviewOptions{IsDisabled: new(true)}}
	if len(buttons) > 0 {
		m.ReplyMarkup = models.InlineKeyboardMarkup{InlineKeyboard: [][]button{buttons}}
	}
	return call(ctx, c, (*tg.Bot).SendMessage, m)
}

func (c client) answer(ctx context.Context, p *models.CallbackQuery, text string) error {
	return call(ctx, c, (*tg.Bot).AnswerCallbackQuery, &tg.AnswerCallbackQueryParams{CallbackQueryID: p.ID, Text: text})
}

// call runs a Bot API method, and tries again when Telegram asks for a pause.
func call[P, R any](ctx context.Context, c client, method func(*tg.Bot, context.Context, P) (R, error), params P) error {
	api, err := c.open()
	if err != nil {
		return err
	}
	for {
		_, err := method(api, ctx, params)
		flood, ok := errors.AsType[*tg.TooManyRequestsError](err)
		if !ok || flood.RetryAfter <= 0 {
			return forLog(err)
		}
		sleep(ctx, time.Duration(flood.RetryAfter)*time.Second)
	}
}

// forLog keeps a network's or Telegram's own reason. The library's other errors quote the token or a whole reply.
func forLog(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	_, flooded := errors.AsType[*tg.TooManyRequestsError](err)
	switch {
	case errors.Is(err, tg.ErrorUnauthorized), errors.Is(err, tg.ErrorNotFound):
		return errBadToken
	case err == nil, flooded, errors.Is(err, tg.ErrorBadRequest), errors.Is(err, tg.ErrorForbidden), errors.Is(err, tg.ErrorConflict):
		return err
	default:
		return errors.New("the Bot API is down, or its answer could not be read")
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
