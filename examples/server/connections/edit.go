package connections

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxName = 100

// Spec describes a connection of one of the [Kinds].
type Spec struct {
	Kind string `json:"kind"`
	// Name is by default the kind's own choice, with a number if that is taken.
	Name string `json:"name,omitempty"`
	// Fields holds a value for each of the kind's fields that is set.
	Fields map[string]string `json:"fields"`
}

// Add checks a connection's settings and keeps it. It makes no request: see [Set.Test].
func (s *Set) Add(spec Spec) (added Connection, err error) {
	if err := checkName(spec.Name); err != nil {
		return added, err
	}
	err = s.change(func(st *state) error {
		added, err = s.addTo(st, spec, rand.Text(), false)
		return err
	})
	return added, err
}

var errTwice = fmt.Errorf("%w: there is already one with these settings", ErrConflict)

// addTo numbers a default name that is taken, as in "slack 2".
func (s *Set) addTo(st *state, spec Spec, id string, fixed bool) (Connection, error) {
	e, err := s.build(spec)
	if err != nil {
		return Connection{}, err
	}
	if slices.ContainsFunc(st.Entries, func(old entry) bool { return old.Kind == e.Kind && maps.Equal(old.fields(), e.fields()) }) {
		return Connection{}, errTwice
	}
	for n, standard := 2, e.Names[0]; strings.TrimSpace(spec.Name) == "" && st.taken(e) != ""; n++ {
		if e, err = s.build(Spec{spec.Kind, fmt.Sprint(standard, " ", n), spec.Fields}); err != nil {
			return Connection{}, err
		}
	}
	e.ID, e.Fixed = id, fixed
	return e.Connection, st.put(e)
}

// Replace gives a connection new settings, such as a new password.
// It keeps its name, so a source goes on from where it was.
func (s *Set) Replace(id string, fields map[string]string) (replaced Connection, err error) {
	err = s.change(func(st *state) error {
		old, err := st.changeable(id)
		if err != nil {
			return err
		}
		e, err := s.build(Spec{Kind: old.Kind, Name: old.Names[0], Fields: fields})
		if err != nil {
			return err
		}
		e.ID = id
		replaced = e.Connection
		return st.put(e)
	})
	return replaced, err
}

// Remove forgets a connection and its secrets, and gives a Google grant back.
func (s *Set) Remove(id string) error {
	var removed entry
	err := s.change(func(st *state) error {
		e, err := st.changeable(id)
		if err != nil {
			return err
		}
		removed = *e
		st.Entries = slices.DeleteFunc(st.Entries, func(e entry) bool { return e.ID == id })
		return nil
	})
	if err == nil && removed.Token != nil {
		if err := s.opts.Google.revoke(removed.Token); err != nil {
			slog.Warn("the sign-in is forgotten, but Google did not confirm that it is revoked", "error", err)
		}
	}
	return err
}

func (st *state) changeable(id string) (*entry, error) {
	e, err := st.find(id)
	if err == nil && e.Fixed {
		return nil, fmt.Errorf("%w: %s is set by the server's flags", ErrConflict, e.Names[0])
	}
	return e, err
}

func (s *Set) build(spec Spec) (entry, error) {
	kinds := Kinds()
	i := slices.IndexFunc(kinds, func(k Kind) bool { return k.Name == spec.Kind })
	if i < 0 {
		return entry{}, fmt.Errorf("%w: no kind named %.40q is set up with fields", ErrInvalid, spec.Kind)
	}
	kind, name := kinds[i], strings.TrimSpace(spec.Name)
	e, err := kind.entry(spec.Fields)
	if err == nil {
		e.live, err = kind.build(values{name: name, dataDir: s.opts.Dir, fields: e.fields()})
	}
	if err != nil {
		return entry{}, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	e.Names = names(e.live)
	return e, nil
}

func checkName(name string) error {
	if utf8.RuneCountInString(name) > maxName || strings.ContainsFunc(name, unicode.IsControl) {
		return fmt.Errorf("%w: a name is one line of at most %d characters", ErrInvalid, maxName)
	}
	return nil
}

// entry sorts the given fields into the open and the secret.
func (k Kind) entry(given map[string]string) (entry, error) {
	e := entry{Connection: Connection{Kind: k.Name, Role: k.Role, Fields: map[string]string{}}, Secrets: map[string]string{}}
	for name := range given {
		if !slices.ContainsFunc(k.Fields, func(f Field) bool { return f.Name == name }) {
			return e, fmt.Errorf("%s has no field %.40q", k.Name, name)
		}
	}
	for _, field := range k.Fields {
		switch value := given[field.Name]; {
		case strings.TrimSpace(value) == "" && field.Required:
			return e, fmt.Errorf("the field %q is required", field.Name)
		case value == "":
		case field.Secret:
			e.Secrets[field.Name] = value
		default:
			e.Fields[field.Name] = value
		}
	}
	return e, nil
}

func (e entry) fields() map[string]string {
	all := map[string]string{}
	maps.Copy(all, e.Fields)
	maps.Copy(all, e.Secrets)
	return all
}

func (e entry) spec() Spec { return Spec{Kind: e.Kind, Name: e.Names[0], Fields: e.fields()} }
