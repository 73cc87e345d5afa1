; The walls. A digit is a kind of brick, of which 7 is stone.

BRICKS_A_ROW = 15

build_wall:
        call clear_page
        ld a,(wall)
        add a,a
        ld e,a
        ld d,0
        ld hl,walls
        add hl,de
        ld e,(hl)
        inc hl
        ld d,(hl)
        ld hl,NAMES + 4 * 32 + 1
        ld c,0
.row:   ld b,BRICKS_A_ROW
.brick: ld a,(de)
        inc de
        sub "1"
        jr c,.next
        add a,a
        add a,BRICK
        call put_brick
        inc c
.next:  inc hl
        inc hl
        djnz .brick
        inc hl
        inc hl
        ld a,(de)
        or a
        jr nz,.row
        ld a,c
        ld (bricks),a
        ret

walls:
        dw .fence
        dw .towers
        dw .shield
        dw .keep
        dw .castle
.fence:
        #d "..............."
        #d "..11111111111.."
        #d "..22222222222.."
        #d "..33333333333.."
        #d "..44444444444.."
        #d8 0
.towers:
        #d "5.5.5.....5.5.5"
        #d "55555.....55555"
        #d ".444.......444."
        #d ".444.7.7.7.444."
        #d ".3333333333333."
        #d ".222222.222222."
        #d8 0
.shield:
        #d ".......1......."
        #d "......121......"
        #d ".....12321....."
        #d "....1237321...."
        #d "...123747321..."
        #d "....1237321...."
        #d ".....12321....."
        #d "......121......"
        #d ".......1......."
        #d8 0
.keep:
        #d "..66666666666.."
        #d "..6.........6.."
        #d "..6.3333333.6.."
        #d "..6.3111113.6.."
        #d "..6.3333333.6.."
        #d "..6.........6.."
        #d "..7777...7777.."
        #d8 0
.castle:
        #d ".......1......."
        #d ".......11......"
        #d ".7.7...7...7.7."
        #d ".777.7.7.7.777."
        #d ".555.55555.555."
        #d ".535.53535.535."
        #d ".5555555555555."
        #d ".44444...44444."
        #d ".77777...77777."
        #d8 0
