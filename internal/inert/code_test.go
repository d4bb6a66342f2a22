package inert_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/checkins/checkins/internal/inert"
)

func TestCodesAreMaskedForEveryReader(t *testing.T) {
	// What stands between the bars is the code.
	for _, marked := range []string{
		"Your sign-in code is |482913|", "|482913| is your Northwind code", "G-|482913| is your verification code", "Use |482 913| as your code",
		"Booking 4471902385, PIN |4821|", "Buchung 44719023, PIN: |4821|", "PIN-|4821|", "PIN|4821|.", "Your PIN for the locker is |2041|",
		"Your confirmation code is |482913|", "Ihr Bestätigungscode lautet |4829|", "Tu código de acceso es |4829|", "Ваш код: |4829|",
		"您的验证码是|482913|，5分钟内有效", "認証コード：|４８２９１３|", "رمز التحقق: |٤٨٢٩١٣|", "Vahvistuskoodisi on |482913|", "Code: |4 8 2 9 1 3|",
		"Your one-time password is |K7Q2ZP|", "Your security code: |ABC-DEF|", "Code: |48\u200B2913|", "Your temporary password is |58291134|",
		"|482913| ndio nambari yako ya siri", "Weka nambari hii ili kuingia kwenye akaunti:\n\n|482913|\n\nAsante",
		"Use |482-913| to sign in", "Enter |482913| to verify your email", "Your Steam Guard code is |F7K2M|", "Ihr Anmeldecode: |K7Q2ZP|",
		"Code for order #55123 (flight NW 4021, 14:05): |482913|",
	} {
		parts := strings.Split(marked, "|")
		text, want := strings.Join(parts, ""), parts[0]+"••••"+parts[2]
		assert.Equal(t, want, inert.MaskKnownCodes(text))
		assert.Equal(t, want, inert.MaskKnownCodes(want))
		assert.NotContains(t, inert.MaskCodes(text), inert.Strip(parts[1]))
	}
}

func TestOtherNumbersStay(t *testing.T) {
	plain := []string{
		"NW 4021 now leaves at 14:05 on 2027-01-04", "UA1234 is late", "Due 4 January 2027, or 04.01.2027", "Rent is $1250, 1250 € or 1250.50",
		"EUR 125000 or 4999 USD", "Order 482913 shipped", "Your parcel #48291344", "Order 112-1234567-1234567", "Order number:\n482913",
		"Booking code K7Q2ZP", "Booking code: KXQZPT", "DHL 0034 0434 1610 9404", "1080p in 10min",
	}
	for _, text := range plain {
		assert.Equal(t, text, inert.MaskKnownCodes(text))
		assert.Equal(t, text, inert.MaskCodes(text))
	}
	doubtful := []string{
		"Bestellung 482913 ist unterwegs", "Bestellnummer:\n482913", "Zip code 94103", "Error code 5003 on node 4411", "Code review of PR 4521",
		"Nambari yako ni 4829", "Votre vol 4021 est annulé",
	}
	for _, text := range doubtful {
		assert.Equal(t, text, inert.MaskKnownCodes(text))
		assert.NotRegexp(t, `\d{4}`, inert.MaskCodes(text))
	}
}

func TestACodeOfLettersIsMaskedOnlyForTheAssistant(t *testing.T) {
	for _, marked := range []string{"Your code is |KXQZPT|.", "Your login code:\n|cozy-lamp-red-fox|", "|KXQZPT| is your Northwind sign-in code"} {
		parts := strings.Split(marked, "|")
		text := strings.Join(parts, "")
		assert.Equal(t, parts[0]+"••••"+parts[2], inert.MaskCodes(text))
		assert.Equal(t, text, inert.MaskKnownCodes(text))
	}
}

func TestACodeIsKnownByItsPlaceInTheMail(t *testing.T) {
	const mail = "Confirmation: 4471902385\nPIN code: 4821\nRoom 1204"
	assert.Equal(t, "Room 1204, use ••••", inert.MaskKnownCodes("Room 1204, use 4821", mail))
	long := strings.Repeat("We look forward to your stay. ", 30)
	assert.Equal(t, "Room 1204, use ••••", inert.MaskKnownCodes("Room 1204, use 4821", "Room 1204. "+long+mail+long))
	text, subject := "Use F4K2P", "Your Steam Guard code"
	inert.MaskTogether(&text, &subject)
	assert.Equal(t, "Use ••••", text)
}

func BenchmarkMaskCodes(b *testing.B) {
	text := strings.Repeat("code 4821 is ", 200_000/13)
	for b.Loop() {
		inert.MaskCodes(text)
	}
}
