package email_test

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http/httptest"
	"net/textproto"
	"slices"
	"strings"
	"sync"
)

// server is a small SMTP server on loopback.
type server struct {
	net.Listener
	// replies replaces the usual reply to a command; "." is the end of a mail. See hang and drop.
	replies map[string]string
	tls     *tls.Config
	mu      sync.Mutex
	mails   []string
	signIns []string
}

const (
	hang = "hang"
	drop = "drop"
)

// listen starts a server that offers STARTTLS if it has a config, or with implicit speaks TLS from the start.
func listen(replies map[string]string, config *tls.Config, implicit bool) *server {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	s := &server{Listener: listener, replies: replies, tls: config}
	if implicit {
		s.Listener, s.tls = tls.NewListener(listener, config), nil
	}
	go func() {
		for conn, err := s.Accept(); err == nil; conn, err = s.Accept() {
			go s.serve(conn)
		}
	}()
	return s
}

func (s *server) port() int { return s.Addr().(*net.TCPAddr).Port }

func (s *server) serve(conn net.Conn) {
	defer conn.Close()
	text := textproto.NewConn(conn)
	_ = text.PrintfLine("220 ready")
	for line, err := text.ReadLine(); err == nil; line, err = text.ReadLine() {
		command, argument, _ := strings.Cut(line, " ")
		reply := cmp.Or(s.replies[command], s.answer(text, command, argument))
		if reply == drop {
			return
		}
		if reply != hang {
			_ = text.PrintfLine("%s", reply)
		}
		if command == "STARTTLS" {
			text = textproto.NewConn(tls.Server(conn, s.tls))
		}
	}
}

func (s *server) answer(text *textproto.Conn, command, argument string) string {
	switch command {
	case "EHLO":
		if s.tls != nil {
			_ = text.PrintfLine("250-hello\r\n250-STARTTLS")
		}
		return "250-hello\r\n250-ENHANCEDSTATUSCODES\r\n250 AUTH PLAIN"
	case "STARTTLS":
		return "220 go on"
	case "AUTH":
		s.keep(&s.signIns, argument)
		return "235 welcome"
	case "DATA":
		_ = text.PrintfLine("354 go on")
		content, _ := text.ReadDotBytes()
		s.keep(&s.mails, string(content))
		return cmp.Or(s.replies["."], "250 queued")
	case "QUIT":
		return "221 bye"
	default:
		return "250 ok"
	}
}

func (s *server) keep(list *[]string, entry string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	*list = append(*list, entry)
}

func (s *server) received() (mails, signIns []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.mails), slices.Clone(s.signIns)
}

// certificate returns both sides' settings for TLS on 127.0.0.1.
func certificate() (serverSide, clientSide *tls.Config) {
	lender := httptest.NewTLSServer(nil)
	defer lender.Close()
	roots := x509.NewCertPool()
	roots.AddCert(lender.Certificate())
	return &tls.Config{Certificates: lender.TLS.Certificates}, &tls.Config{RootCAs: roots}
}
