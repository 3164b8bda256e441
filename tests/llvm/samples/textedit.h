// What stb_textedit.h asks of its user.
typedef struct { char *chars; int length; } Text;
void lay_out(StbTexteditRow *row, Text *text, int start);
int insert(Text *text, int at, char *chars, int count), erase(Text *text, int at, int count);

#define STB_TEXTEDIT_IMPLEMENTATION
#define STB_TEXTEDIT_STRING Text
#define STB_TEXTEDIT_STRINGLEN(text) ((text)->length)
#define STB_TEXTEDIT_GETCHAR(text, at) ((text)->chars[at])
#define STB_TEXTEDIT_GETWIDTH(text, start, at) 1
#define STB_TEXTEDIT_KEYTOTEXT(key) ((key) < 128 ? (key) : -1)
#define STB_TEXTEDIT_NEWLINE '\n'
#define STB_TEXTEDIT_LAYOUTROW lay_out
#define STB_TEXTEDIT_INSERTCHARS insert
#define STB_TEXTEDIT_DELETECHARS erase
#define STB_TEXTEDIT_K_SHIFT 1024
#define STB_TEXTEDIT_K_LEFT 200
#define STB_TEXTEDIT_K_RIGHT 201
#define STB_TEXTEDIT_K_UP 202
#define STB_TEXTEDIT_K_DOWN 203
#define STB_TEXTEDIT_K_PGUP 204
#define STB_TEXTEDIT_K_PGDOWN 205
#define STB_TEXTEDIT_K_LINESTART 206
#define STB_TEXTEDIT_K_LINEEND 207
#define STB_TEXTEDIT_K_TEXTSTART 208
#define STB_TEXTEDIT_K_TEXTEND 209
#define STB_TEXTEDIT_K_DELETE 210
#define STB_TEXTEDIT_K_BACKSPACE 211
#define STB_TEXTEDIT_K_UNDO 212
#define STB_TEXTEDIT_K_REDO 213

// So that its functions are compiled, used or not.
#include <string.h>
#define static
