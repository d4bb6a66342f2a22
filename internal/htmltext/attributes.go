package htmltext

import (
	"golang.org/x/net/html"

	"github.com/checkins/checkins/internal/ascii"
)

// attributes are those of a tag that bear on its text.
type attributes struct {
	style, class, id, kind, alt, media string
	color, background                  string
	// value is still escaped, as it is seldom used.
	itemProp, itemType, value string
	hidden, backgroundImage   bool
}

func (a *attributes) set(name, value string) {
	var buffer nameBuffer
	var field *string
	switch string(ascii.AppendLower(buffer[:0], name[:min(len(name), len(buffer))])) {
	case "style":
		field = &a.style
	case "class":
		field = &a.class
	case "id":
		field = &a.id
	case "type":
		field = &a.kind
	case "alt":
		field = &a.alt
	case "media":
		field = &a.media
	case "color", "text":
		field = &a.color
	case "bgcolor":
		field = &a.background
	case "itemprop":
		field = &a.itemProp
	case "itemtype":
		field = &a.itemType
	case "background":
		a.backgroundImage = true
	case "hidden":
		a.hidden = true
	case "content", "datetime", "href":
		a.value = value
	}
	// Of two attributes with one name, a browser takes the first.
	if field != nil && *field == "" {
		*field = html.UnescapeString(value)
	}
}
