; Rampart: knock down five walls. Left and right move the bat; Space or a joystick button serves.
;
; It is an ASCII16 cartridge, for the sake of the battery RAM in which it keeps the best score.

#include "cartridge.asm"

ENASLT = 0x0024
RSLREG = 0x0138
SECOND_BANK = 0x7000
BATTERY_BANK = 0x10
; A mark that says that a score has been saved, and the score.
SAVED = 0x8000
SAVED_MARK = 0x5AA5

WALLS = 5
FIRST_BALLS = 4

#bank variables
bat_x:  #res 1                  ; Its middle.
ball_x: #res 2                  ; The ball's middle, and its way, in 256ths of a dot.
ball_y: #res 2
step_x: #res 2
step_y: #res 2
bricks: #res 1
balls:  #res 1
wall:   #res 1
score:  #res 2                  ; In decimal, and in tens.
best:   #res 2
is_served: #res 1

#bank rom
#d "ROM_AS16"

start:  ld sp,0xF300
        ld hl,bat_x
        ld de,bat_x + 1
        ld bc,0xFF
        ld (hl),0
        ldir
        call load_best
        call open_screen

title:  ld a,FIRST_BALLS
        ld (balls),a
        call show_title
        ld hl,theme
        call start_tune
        call wait_button
        ld hl,0
        ld (score),hl
        xor a
        ld (wall),a
new_wall:
        call build_wall
new_ball:
        call reset_play
        call show_status
        ld hl,invitation
        call print
.held:  call next_frame
        call button
        jr nz,.held

frame:  call next_frame
        call move_bat
        ld a,(is_served)
        or a
        jr nz,.in_play
        call carry_ball
        call show_sprites
        call button
        jr z,frame
        ld (is_served),a
        call clear_message
.in_play:
        call move_ball
        call move_capsule
        call show_sprites
        ld a,(bricks)
        or a
        jr z,wall_down
        ld a,(ball_y + 1)
        cp 196
        jr c,frame

        ld hl,lament
        call start_tune
        ld b,60
        call pause
        ld hl,balls
        dec (hl)
        jr nz,new_ball
        call keep_best
        call show_status
        ld hl,game_over
        call print
        call wait_button
        jp title

wall_down:
        ld hl,fanfare
        call start_tune
        ld hl,well_done
        call print
        ld b,90
        call pause
        ld hl,wall
        inc (hl)
        ld a,(hl)
        cp WALLS
        jp nz,new_wall
        ld a,(balls)
        ld b,a
.bonus: ld a,0x50
        call add_score
        djnz .bonus
        call keep_best
        call show_ending
        ld hl,anthem
        call start_tune
        call wait_button
        jp title

; For B frames.
pause:  push bc
        call next_frame
        pop bc
        djnz pause
        ret

next_frame:
        halt
        jp run_sound

wait_button:
        call next_frame
        call button
        jr nz,wait_button
.released:
        call next_frame
        call button
        jr z,.released
        ret

; Z is clear while Space or the first joystick's button is down.
button: xor a
        call GTTRIG
        or a
        ret nz
        inc a
        call GTTRIG
        or a
        ret

; Puts this cartridge's slot at 8000h too, with its battery RAM there, and reads the best score.
load_best:
        call RSLREG
        rrca
        rrca
        and 3
        ld c,a
        ld b,0
        ld hl,EXPTBL
        add hl,bc
        ld a,(hl)
        and 0x80
        or c
        ld hl,SLTTBL
        add hl,bc
        ld c,a
        ld a,(hl)
        and 0x0C
        or c
        ld h,SAVED >> 8
        call ENASLT
        ei
        ld a,BATTERY_BANK
        ld (SECOND_BANK),a
        ld hl,(SAVED)
        ld de,SAVED_MARK
        or a
        sbc hl,de
        ret nz
        ld hl,(SAVED + 2)
        ld (best),hl
        ret

keep_best:
        ld hl,(best)
        ld de,(score)
        or a
        sbc hl,de
        ret nc
        ld (best),de
        ld (SAVED + 2),de
        ld hl,SAVED_MARK
        ld (SAVED),hl
        ret

#include "rampart/play.asm"
#include "rampart/screen.asm"
#include "rampart/sound.asm"
#include "rampart/walls.asm"
