"""Words that belong without doubt to the other Chinese region, which converting the characters leaves behind.

A word that both regions use in any sense, such as 档案, 支援, 網絡 or 默認, is not here. Chinese has no
spaces, so each word comes with the characters before and after it that make it part of other words: 程式 is
not in 方程式, nor 內存 in 內存在.
"""

import re
from functools import cache

from uds_lsp.base.patterns import compiled
from uds_lsp.subjects.i18n.locales import SIMPLIFIED, chinese_script, subtags

# Each entry is `before<word>after=replacement`.
_IN_MAINLAND_TEXT = """
    <专案>组侦调=项目  方流过编线工进课教远日<程式码>=代码  <应用程式>=应用程序  <程式语言>=编程语言
    <程式库>=库  方流过编线工进课教远日协规章历行里全旅议疗射航启<程式>化=程序  <函式库>=函数库
    <建构函式>=构造函数  信公<函式>=函数  <软体>动家机=软件  <硬体>=硬件  坚柔<韧体>=固件  <资料夹>带杂=文件夹
    <伺服器>=服务器  <记忆体>系验现=内存  <网际网路>=互联网  内外公子官全联组电专私入出管跨<网路>径由线段=网络
    数文汉名键<字串>联行=字符串  尽很更加赶最较越太飞愉<快取>消得代决=缓存  返来找收退召<回圈>=循环
    <巨集>团=宏  <萤幕>=屏幕  <滑鼠>=鼠标  <硬碟>=硬盘  <磁碟>=磁盘  <执行绪>=线程  刑<侦错>=调试
    推重表扮导上预<演算法>=算法  <人工智慧>=人工智能  <作业系统>=操作系统  <布林值>=布尔值  <位元组>=字节
    <伫列>=队列  <设定档>案位次期=配置文件  <原始码>率流字=源代码  <储存库>存=存储库  <闸道器>=网关
    <印表机>=打印机  <部落格>=博客  <物件导向>=面向对象  <正规表示式>=正则表达式  <使用者介面>=用户界面
"""
_IN_TAIWAN_TEXT = """
    微<軟件>=軟體  <硬件>=硬體  緊鞏<固件>=韌體  <服務器>材=伺服器  <數據庫>存=資料庫  <默認值>得=預設值
    <應用程序>=應用程式  <代碼庫>=程式碼庫  來資<源代碼>=原始碼  <字符串>=字串  <布爾值>=布林值
    在之以其期間圍體案區器統庫目組織隊國境年月天時鐘秒<內存>在放取有檔活續入款量=記憶體
    重檢監忽審巡電注無<視頻>率道繁寬段=影片  <屏幕>=螢幕  老滑<鼠標>=滑鼠  <打印機>=印表機
    離連上在路管主支底曲直航產基防下<線程>式序度=執行緒  延暫減放<緩存>在款=快取  <人工智能>=人工智慧
    <互聯網>=網際網路  <硬盤>=硬碟  <磁盤>=磁碟  <哈希>=雜湊  差變<異步>驟調=非同步  傳快<遞歸>檔還屬=遞迴
    <命令行>為動程使事=命令列  <剪貼板>=剪貼簿  <雲計算>=雲端運算  <芯片>=晶片
"""
_ENTRY = compiled(r"(\w*)<(\w+)>(\w*)=(\w+)")


class RegionalWords:
    def __init__(self, entries: str, region: str) -> None:
        parts = sorted(_ENTRY.findall(entries), key=lambda entry: -len(entry[1]))
        self.region = region  # Where the words belong.
        self.replacements: dict[str, str] = {word: wanted for _, word, _, wanted in parts}
        self.pattern = re.compile(
            "|".join(
                word + (f"(?<![{before}]{word})" if before else "") + (f"(?![{after}])" if after else "")
                for before, word, after, _ in parts
            )
        )


@cache
def foreign_words(locale: str) -> RegionalWords | None:
    """Return the words that a locale does not use, or None if we know none. Hong Kong has words of both."""
    if chinese_script(locale) == SIMPLIFIED:
        return RegionalWords(_IN_MAINLAND_TEXT, "Taiwan")
    is_taiwan = chinese_script(locale) and "tw" in subtags(locale)
    return RegionalWords(_IN_TAIWAN_TEXT, "mainland China") if is_taiwan else None
