/** A meaning that a word of a clip's name can have. */
interface Entry {
  /** For docs/clip-names.md. */
  means: string;
  /** Each also matches with -s, -ed or -ing. */
  english: string;
  /**
   * Spanish, Portuguese, French, Italian, German, Dutch, Polish, Turkish, Indonesian and Russian, without accents; then
   * Japanese, Chinese and Korean, which match anywhere in a word. A star stands for any ending.
   */
  other?: string;
}

export const VOCABULARY = {
  walk: {
    means: 'A gait on foot.',
    english: 'walk strafe sneak march limp stroll strut shamble waddle locomotion trot',
    other:
      'camin* andar andando anda marche marcher cammin* gehen geh lopen chod* yuru* jalan berjalan ходьб* идти шаг aruki aruku 歩 行走 走路 걷',
  },
  run: {
    means: 'A gait on foot that leaves the ground.',
    english: 'run jog sprint gallop canter chase',
    other:
      'correr corre corriendo correndo corrida carrera courir course correre corsa laufen lauf rennen bieg* kos kosma lari berlari бег* hashiri hashiru 走り 走る 跑 달리 뛰기',
  },
  crawl: {
    means: 'A gait that is not upright.',
    english: 'crawl slither',
    other: 'gatear rastejar ramper kriechen полз* 爬行',
  },
  fly: {
    means: 'A gait through air or water.',
    english: 'fly flight flap swim soar',
    other:
      'volar volando vuelo voar voando voo vol voler volare fliegen vliegen nadar nadando nager nuotare schwimmen полет* плав* 飛行 飞 泳 수영 비행',
  },
  idle: {
    means: 'It waits, and loops.',
    english: 'idle iddle breathe breath wait',
    other:
      'reposo quieto parado espera respir* repos attente riposo ruhe warten stoi bekle* diam поко* ожидан* стоит taiki 待機 待机 대기',
  },
  blow: {
    means: 'A quick action, which must move.',
    english: 'attack punch kick slash stab chop slice throw strike smash bash headbutt swipe',
    other:
      'ataque atacar golpe* patada soco chute lanzar attaque* attacco angriff schlag aanval atak saldir* serang атак* удар* kougeki 攻撃 攻击 공격',
  },
  gesture: {
    means: 'Another action that must move.',
    english: 'reload wave cheer dance clap',
    other: 'recarg* recarregar salud* bail* danc* danse* danza tanz* taniec танец перезаряд* 踊 舞 ダンス 춤',
  },
  action: {
    means: 'An action, which may be one held pose.',
    english:
      'hit shoot shot fire cast dodge hurt damage bite pickup interact block parry swing react equip unequip draw holster impact stagger flinch stumble trip dash defeat victory celebrate emote taunt salute yes no nod shake eat drink scream roar howl bark duck defend stun skill use grab collect gather craft',
    other: 'dispar* tiro atirar dano herido esquiv* tirer schiessen treffer урон выстрел* ダメージ 受击 射击 피격',
  },
  jump: {
    means: 'An action that leaves the floor.',
    english: 'jump hop leap vault fall drop dive flip backflip',
    other:
      'salt* pul[oa]* caer caida cayendo cair queda saut* sprung springen skok zipla* lompat прыж* паден* ジャンプ 跳 落下 점프',
  },
  death: {
    means: 'An action that ends on the floor, and may leave things behind.',
    english: 'death die dying dead knockdown knockout faint ko',
    other: 'muert* morir muere mort morte morrer morrendo mourir tod sterben dood smierc olum mati смерт* 死 죽',
  },
  tumble: { means: 'An action on the floor.', english: 'roll slide getup', other: 'rodar rolar roulade levant*' },
  transition: {
    means: 'It leads from one state to another, and does not loop. So does `2` between two states.',
    english:
      'to into from start stop enter exit begin end intro outro in out transition land getup standup wake anticipation recover recovery windup finish takeoff',
    other: 'inicio fin fim debut anfang ende начало конец 開始 終了 开始 结束',
  },
  loop: {
    means: 'It loops, unless it is a `Loop_Start` or the like.',
    english: 'loop cycle cyclic',
    other: 'bucle ciclo boucle schleife цикл* ループ 循环',
  },
  pose: {
    means: 'It may hold still.',
    english: 'pose tpose apose bindpose restpose static bind reference aim reset lean tilt bank',
    other: 'apuntar mirar поза ポーズ',
  },
  additive: { means: 'It stores differences from a pose.', english: 'additive add delta' },
  standing: { means: 'It is on its feet.', english: 'stand crouch talk', other: 'agach* debout stehen' },
  aloft: {
    means: 'Something other than the floor holds it up.',
    english:
      'air airborne midair tread glide hover float levitate hang climb ladder ledge wall ceiling rope water underwater drown',
    other: 'aire flotar flutuar trepar escal* grimper klettern 登',
  },
  lying: {
    means: 'It need not be upright.',
    english: 'lie lying lay sleep prone supine floor bed plank pushup situp handstand breakdance unconscious downed',
    other: 'dorm* acostado deitado schlaf* liegen сон спит леж* 寝 睡',
  },
  seated: {
    means: 'It may rest on a seat.',
    english: 'sit seat kneel drive ride mount dismount chair standup',
    other: 'senta* assis* sedut* sitz* сид* 座 坐 앉',
  },
  sideways: {
    means: 'It need not face the way that it goes.',
    english:
      'back backward backpedal bwd bw reverse strafe left right l r side sideways dodge bl br fl fr b fwdl fwdr bwdl bwdr',
    other:
      'atras tras izq* derech* esquerd* direit* lado arriere gauche droite zuruck links rechts назад лев* прав* 後 后 左 右',
  },
  ahead: { means: 'With another direction, it goes between the two.', english: 'forward fwd front diagonal' },
  back: {
    means: 'A gait that goes backwards.',
    english: 'back backward backpedal bwd',
    other: 'atras arriere zuruck назад',
  },
  left: { means: 'A gait that goes to its own left.', english: 'left', other: 'izq* esquerd* gauche links' },
  right: { means: 'A gait that goes to its own right.', english: 'right', other: 'derech* direit* droite rechts' },
  turn: {
    means: 'It may end on another heading.',
    english: 'turn pivot arc circle curve spin rotate',
    other: 'gir[oa]* virar tourner dreh* поворот* 回転 转',
  },
  slope: {
    means: 'It may end at another height.',
    english: 'stair step slope ramp hill up down ascend descend',
    other: 'subir bajar descer treppe',
  },
  skid: { means: 'Its feet may slide.', english: 'skate skateboard ski surf skid slip moonwalk' },
  leaning: { means: 'Its weight may be on something else.', english: 'push pull drag shove rail wall cover' },
  slow: {
    means: 'It may be slow.',
    english: 'slow slo sneak zombie hold charge ready prepare',
    other: 'lent* langsam медлен*',
  },
  layer: {
    means: 'It drives part of the body, over another clip.',
    english: 'upper lower leg arm hand layer mask overlay partial only',
  },
  vanishing: {
    means: 'It may shrink away or pass through the floor.',
    english:
      'spawn despawn appear disappear vanish grow shrink transform dissolve explode teleport burrow dig emerge rise raise revive resurrect respawn hide',
    other: 'aparec* desaparec*',
  },
  plain: {
    means: 'It adds nothing to "walk" or "idle".',
    english: 'forward fwd normal default basic anim animation action stand loop cycle',
    other: 'adelante frente',
  },
} satisfies Record<string, Entry>;

export type Meaning = keyof typeof VOCABULARY;
