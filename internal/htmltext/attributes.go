package htmltext

import "html"

// attributes are those of a tag that bear on its text. value, which is seldom needed, keeps its entities.
type attributes struct {
	style, class, id, kind, alt, media string
	color, background                  string
	itemProp, itemType, value          string
	hidden, backgroundImage            bool
}

func (a *attributes) set(name []byte, value string) {
	var field *string
	switch string(name) {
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
