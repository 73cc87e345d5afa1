; The title, the ending, and the two lines above the pit.

; Messages beside the fates.
GO_DOWN = 0
READY   = 6
BOMBS   = 7
GO_BACK = 8
GAME_OVER = 9

; In the KERNAL's texts.
WHITE   = 0x05
YELLOW  = 0x9E
CYAN    = 0x9F
GREEN   = 0x9B

; With background A for the top five rows.
begin_page:
    sta sky
    jsr CLEAR
    lda #0x71
    ldx #79
.white:
    sta SCREEN - 0x400,x
    dex
    bpl .white
    rts

show_title:
    jsr show_name
    jsr PRINT
    #d WHITE`8, "   DIG DOWN TO THE THREE JEWELS, THEN\r"
    #d "   GET BACK TO YOUR SHIP BEFORE THE\r"
    #d "   TANK SHOOTS THROUGH THE MOUNTAIN.\r\r", 0x00
    jsr PRINT                   ; It takes at most 255 characters.
    #d CYAN`8, "      FIRE SHOOTS THE ROBOTS\r"
    #d "      LOOSE ROCKS FALL\r"
    #d "      THE JEWELS SET OFF BOMBS\r"
    #d "      NEVER STOP ON THE BRIDGE\r\r"
    #d GREEN`8, "       LAST 00000     BEST 00000\r\r"
    #d YELLOW`8, "          PRESS FIRE OR SPACE\r", 0x00
    lda #lo(SCREEN + 16 * 40 + 4)
    sta here
    lda #hi(SCREEN + 16 * 40 + 4)
    sta here + 1
    ldx #7
.robot:
    lda shapes + 32,x
    sta FONT + 8 * (ACTOR + 2),x
    dex
    bpl .robot
    ldx #3
.picture:
    lda .pictures,x
    jsr put_here
    ldy #DOWN
    jsr step_here
    dex
    bpl .picture
    ldx #theme - tunes
    jmp show_scores
.pictures:
    #d8 JAWS, JEWEL, ROCK, ACTOR + 2

show_ending:
    jsr show_name
    jsr PRINT
    #d YELLOW`8, "\r        ALL NINE JEWELS ARE YOURS\r\r"
    #d WHITE`8, "    THE TANK HAS THE PLANET TO ITSELF,\r"
    #d "    AND YOU NEED NEVER DIG AGAIN.\r\r\r\r\r"
    #d GREEN`8, "      SCORE 00000     BEST 00000\r", 0x00
    ldx #8
.jewel:
    lda #JEWEL
    sta SCREEN + 18 * 40 + 15,x
    lda colours + JEWEL - EMPTY
    sta SCREEN - 0x400 + 18 * 40 + 15,x
    dex
    bpl .jewel
    ldx #anthem - tunes
; And starts tune X.
show_scores:
    jsr start_tune
    lda #lo(SCREEN + 21 * 40 + 12)
    sta cell
    lda #hi(SCREEN + 21 * 40 + 12)
    sta cell + 1
    ldx #0
    ldy #0
    jsr show_number
    ldx #best - score
    ldy #15
    jmp show_number

; Draws the surface, and under it the name in earth. Leaves the cursor below.
show_name:
    jsr load_font
    lda #0x1E
    jsr begin_page
    lda #0x48
    sta colours + EARTH - EMPTY
    lda #lo(SCREEN + 2 * 40)
    sta here
    lda #hi(SCREEN + 2 * 40)
    sta here + 1
    lda #lo(surface)
    ldy #hi(surface)
    jsr draw_plan
    lda #lo(name)
    ldy #hi(name)
    jsr draw_plan
    ldx #12
    ldy #0
    clc
    jmp PLOT
name:
    #d "########################################"
    #d "                                        "
    #d "     ::::  ::::: :     :   : :::::      "
    #d "     :   : :     :     :   : :          "
    #d "     :   : :::*  :      : :  :::*       "
    #d "     ::::  ::::: :::::   :   :::::      "
    #d8 0

show_status:
    ldx #39
.letter:
    lda .line,x
    and #0x3F
    sta SCREEN,x
    dex
    bpl .letter
    lda pit
    clc
    adc #"1"
    sta SCREEN + 5
    lda lives
    ora #"0"
    sta SCREEN + 14
    lda #0
    jsr add_score
    ldx #best - score
    ldy #34
    bne show_number
.line:
    #d " PIT 0  LIVES 0  SCORE 00000 BEST 00000 "

; A is in decimal, and in tens.
add_score:
    sed
    clc
    adc score
    sta score
    lda score + 1
    adc #0
    sta score + 1
    cld
    lda #lo(SCREEN)
    sta cell
    lda #hi(SCREEN)
    sta cell + 1
    ldx #0
    ldy #23
; The four digits at `score` + X, at `cell` + Y.
show_number:
    lda score + 1,x
    jsr .digits
    lda score,x
.digits:
    pha
    lsr
    lsr
    lsr
    lsr
    jsr .digit
    pla
.digit:
    and #15
    ora #"0"
    sta (cell),y
    iny
    rts

; Shows message X. The KERNAL would take longer than a frame.
MESSAGE_LENGTH = 38
tell:
    lda #lo(.messages)
    sta text
    lda #hi(.messages)
    sta text + 1
.skip:
    dex
    bmi .found
    clc
    lda text
    adc #MESSAGE_LENGTH
    sta text
    bcc .skip
    inc text + 1
    bcs .skip
.found:
    ldy #MESSAGE_LENGTH - 1
.letter:
    lda (text),y
    and #0x3F
    sta MESSAGE + 1,y
    lda #0x67
    sta MESSAGE - 0x400 + 1,y
    dey
    bpl .letter
    rts
.messages:
    #d "    FETCH THE JEWELS FROM THE CAVE    "
    #d "              LIFT OFF!               "
    #d "            MIND YOUR HEAD!           "
    #d "               CAUGHT!                "
    #d "            INTO THE ACID!            "
    #d "      THE TANK HAS HIT YOUR SHIP!     "
    #d "        PRESS FIRE TO GO DOWN         "
    #d "         LOOK OUT FOR BOMBS!          "
    #d "  BACK TO THE SHIP, OVER THE BRIDGE!  "
    #d "              GAME OVER               "
