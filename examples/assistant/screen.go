package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"sync"
	"unicode"

	"github.com/checkins/checkins/tell"
)

const longestLine = 1 << 20

// screen is the terminal. It is also the check-in's channel, so a notice may appear at any moment.
type screen struct {
	lines chan string
	done  <-chan struct{}

	mu    sync.Mutex
	out   io.Writer
	shown []string
}

func newScreen(ctx context.Context, in io.Reader, out io.Writer) *screen {
	s := &screen{lines: make(chan string), done: ctx.Done(), out: out}
	go func() { // Reading a terminal cannot be cancelled, so it happens aside.
		defer close(s.lines)
		typed := bufio.NewScanner(in)
		typed.Buffer(nil, longestLine)
		for typed.Scan() {
			s.lines <- strings.TrimSpace(typed.Text())
		}
		if err := typed.Err(); err != nil {
			s.print("! " + err.Error())
		}
	}()
	return s
}

// read waits for a line, and reports false once the person has left.
func (s *screen) read(prompt string) (line string, ok bool) {
	s.write(prompt)
	select {
	case line, ok = <-s.lines:
	case <-s.done:
	}
	return line, ok
}

func (s *screen) print(text string) { s.write(text + "\n") }

// write drops control characters, with which a stranger's text could command the terminal.
func (s *screen) write(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fmt.Fprint(s.out, strings.Map(func(r rune) rune {
		if r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return -1
		}
		return r
	}, text))
}

func (s *screen) box(title, text string) {
	s.print("\n┌ " + title + "\n│ " + strings.ReplaceAll(text, "\n", "\n│ ") + "\n└")
}

// card shows two buttons and waits for one. Leaving presses neither, and is an error.
func (s *screen) card(title, text, yes, no string) (bool, error) {
	s.box(title, text)
	for {
		line, ok := s.read(fmt.Sprintf("[y] %s  [n] %s > ", yes, no))
		if !ok {
			return false, errLeft
		}
		switch strings.ToLower(line) {
		case "y", "yes", strings.ToLower(yes):
			return true, nil
		case "n", "no", strings.ToLower(no):
			return false, nil
		}
	}
}

// Name implements [tell.Teller].
func (*screen) Name() string { return "terminal" }

// Tell implements [tell.Teller].
func (s *screen) Tell(_ context.Context, n tell.Notice) error {
	s.mu.Lock()
	s.shown = append(s.shown, n.ID)
	s.mu.Unlock()
	s.box("Notice", n.Message(tell.Format{}))
	return nil
}

// takeNotices gives the ids of the notices shown since it was last called.
func (s *screen) takeNotices() (ids []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ids, s.shown = s.shown, nil
	return ids
}
