package notion

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/checkins/checkins/sources"
)

// pageRequests bounds the reading of one page. Each brings up to 100 blocks of one parent.
const pageRequests = 40

// document is a page with its text: its properties, then its blocks.
type document struct {
	page
	text    string
	cut     bool
	problem string
}

func (d document) thing(text string) sources.Thing {
	thing := sources.Thing{
		ID: d.ID + "@" + strconv.FormatInt(d.Edited.Unix(), 10), Kind: sources.KindNote, Title: d.title(),
		Text: text, At: d.Edited, Resource: d.ID, Cut: d.cut, Problem: d.problem,
	}
	if strings.HasPrefix(d.URL, "https://") {
		thing.Link = d.URL
	}
	return thing
}

func (c *caller) read(ctx context.Context, p page) (document, error) {
	r := reader{caller: c, stopAt: c.requests + pageRequests}
	r.text.WriteString(p.propertyLines(c.zone))
	err := r.children(ctx, p.ID)
	if unreadable(err) {
		return document{page: p, problem: "the page could not be read: " + err.Error()}, nil
	}
	return document{page: p, text: r.text.String(), cut: r.cut}, err
}

// unreadable tells a failure of one page or block, which trying again will not mend.
func unreadable(err error) bool { return errors.Is(err, errNotFound) || errors.Is(err, errInvalid) }

type reader struct {
	*caller
	stopAt int
	text   strings.Builder
	cut    bool
}

func (r *reader) children(ctx context.Context, parent string) error {
	for query := (url.Values{"page_size": {"100"}}); ; {
		if r.requests >= r.stopAt || r.text.Len() > 4*sources.MaxText {
			r.cut = true
			return nil
		}
		blocks, err := fetch[block](ctx, r.caller, http.MethodGet, "/v1/blocks/"+url.PathEscape(parent)+"/children?"+query.Encode(), nil)
		if err != nil {
			return err
		}
		for _, b := range blocks.Results {
			r.text.WriteString(b.line() + "\n")
			// A page or database inside this one is watched in its own right.
			if !b.HasChildren || b.Type == "child_page" || b.Type == "child_database" {
				continue
			}
			if err := r.children(ctx, b.ID); err != nil && !unreadable(err) {
				return err
			}
		}
		if blocks.NextCursor == "" {
			return nil
		}
		query.Set("start_cursor", blocks.NextCursor)
	}
}

type block struct {
	ID          string `json:"id"`
	Type        string `json:"type"`
	HasChildren bool   `json:"has_children"`
	content     struct {
		Text       richText   `json:"rich_text"`
		Caption    richText   `json:"caption"`
		Cells      []richText `json:"cells"`
		Title      string     `json:"title"`
		Expression string     `json:"expression"`
		Checked    bool       `json:"checked"`
	}
}

// UnmarshalJSON finds the content under the key that the block's type names.
func (b *block) UnmarshalJSON(data []byte) error {
	type header block
	var fields map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(data, (*header)(b)), json.Unmarshal(data, &fields)); err != nil {
		return err
	}
	// A type of block with another shape gives what text it can, and does not lose the page.
	_ = json.Unmarshal(fields[b.Type], &b.content)
	return nil
}

func (b block) line() string {
	parts := []string{b.content.Text.String() + b.content.Title + b.content.Expression + b.content.Caption.String()}
	for _, cell := range b.content.Cells {
		parts = append(parts, cell.String())
	}
	text := strings.Join(parts, " | ")
	switch {
	case strings.HasPrefix(b.Type, "heading_"):
		return "# " + text
	case b.Type == "to_do" && b.content.Checked:
		return "[x] " + text
	case b.Type == "to_do":
		return "[ ] " + text
	}
	return text
}
