; The installer. build.py defines VERSION, PARTS (the folder to pack) and TARGET.
; It never touches the campaigns, which are in %LOCALAPPDATA%\marchwarden.

Target amd64-unicode
SetCompressor /SOLID lzma
RequestExecutionLevel user
ManifestDPIAware true
AllowSkipFiles off
ShowInstDetails nevershow

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh

!define PROGRAM "$INSTDIR\program"
!define ICON "${PROGRAM}\marchwarden.ico"
!define UNINSTALLER "$INSTDIR\Uninstall Marchwarden.exe"
!define SHORTCUT "$SMPROGRAMS\Marchwarden.lnk"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Marchwarden"
; -I keeps out the settings and packages of any other Python on the computer.
!define COMMAND "-I -m campaign"

Name Marchwarden
OutFile "${TARGET}"
BrandingText "Marchwarden ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName Marchwarden
VIAddVersionKey FileDescription "Marchwarden Setup"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "MIT licence"

!define MUI_ICON "${PARTS}/marchwarden.ico"
!define MUI_UNICON "${PARTS}/marchwarden.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${PARTS}/panel.bmp"
!define MUI_WELCOMEPAGE_TITLE "Install Marchwarden"
!define MUI_WELCOMEPAGE_TEXT "Marchwarden keeps your campaign's armies, battles and reports.$\n$\n\
  This adds version ${VERSION} to your Start menu. It needs no internet and no administrator.$\n$\n\
  If you have Marchwarden already, your campaigns stay as they are."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "Marchwarden is ready"
!define MUI_FINISHPAGE_TEXT "It is in your Start menu. It opens in your browser, with a small \
  window that stays open while you play."
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_TEXT "Start Marchwarden now"
!define MUI_FINISHPAGE_RUN_FUNCTION Start
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the program. Your campaigns and their backups \
  are kept, and will be there if you install it again."
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro Refuse words
  MessageBox MB_OK|MB_ICONSTOP "${words}" /SD IDOK
  SetErrorLevel 2
  Quit
!macroend

; Windows lets nobody write to a program that is running.
!macro WaitForQuit exe
  ${DoWhile} ${FileExists} "${PROGRAM}\${exe}"
    ClearErrors
    FileOpen $0 "${PROGRAM}\${exe}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    ${If} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Marchwarden is running.$\n$\n\
        Press Quit in its window, and then Retry here." /SD IDCANCEL IDCANCEL`
      SetErrorLevel 2
      Quit
    ${EndIf}
  ${Loop}
!macroend

; Only this folder is ever emptied, and only if our uninstaller beside it shows that we made it.
!macro RemoveProgram
  ${If} ${FileExists} "${PROGRAM}\*.*"
    ${IfNot} ${FileExists} "${UNINSTALLER}"
      !insertmacro Refuse "${PROGRAM} was not made by this installer, so nothing was changed.$\n$\n\
        Move or rename that folder, and try again."
    ${EndIf}
    !insertmacro WaitForQuit pythonw.exe
    !insertmacro WaitForQuit python.exe
    RMDir /r "${PROGRAM}"
    ${If} ${FileExists} "${PROGRAM}\Lib\*.*"
      !insertmacro Refuse "Some files in ${PROGRAM} are in use. Your campaigns are safe.$\n$\n\
        Restart the computer, and try again."
    ${EndIf}
  ${EndIf}
!macroend

; Always the same place, so that it cannot be the data's folder, or one with other things in it.
!macro ChooseFolder
  StrCpy $INSTDIR "$LOCALAPPDATA\Programs\Marchwarden"
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
    !insertmacro Refuse "Marchwarden needs Windows 10 or later."
  ${EndIf}
  !insertmacro ChooseFolder
FunctionEnd

Function un.onInit
  !insertmacro ChooseFolder
FunctionEnd

Function Start
  Exec '"${PROGRAM}\pythonw.exe" ${COMMAND} --window'
FunctionEnd

; Python compiles each module as it is first used. Doing that now makes the first start quick.
Function Compile
  InitPluginsDir
  ; A data folder to throw away, for this one command: Start must still find the real one.
  ReadEnvStr $1 MARCHWARDEN_DATA
  StrCpy $2 "$PLUGINSDIR\data"
  System::Call 'kernel32::SetEnvironmentVariable(t "MARCHWARDEN_DATA", t r2)'
  nsExec::Exec /TIMEOUT=120000 '"${PROGRAM}\python.exe" ${COMMAND} check'
  Pop $0
  System::Call 'kernel32::SetEnvironmentVariable(t "MARCHWARDEN_DATA", t r1)'
FunctionEnd

Section Marchwarden EVERYTHING
  DetailPrint "Copying Marchwarden..."
  SetDetailsPrint none
  !insertmacro RemoveProgram

  ; First, so that an installation that was cut short can be removed or replaced.
  SetOutPath "$INSTDIR"
  WriteUninstaller "${UNINSTALLER}"
  WriteRegStr HKCU "${ENTRY}" DisplayName Marchwarden
  WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" DisplayIcon "${ICON}"
  WriteRegStr HKCU "${ENTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" UninstallString '"${UNINSTALLER}"'
  WriteRegStr HKCU "${ENTRY}" QuietUninstallString '"${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
  SectionGetSize ${EVERYTHING} $0
  WriteRegDWORD HKCU "${ENTRY}" EstimatedSize $0

  SetOutPath "${PROGRAM}"
  File "${PARTS}/marchwarden.ico"
  File /r "${PARTS}/program/*"

  ; The shortcut starts in this folder. A browser that it opens would hold on to one of ours.
  SetOutPath "$PROFILE"
  CreateShortcut "${SHORTCUT}" "${PROGRAM}\pythonw.exe" "${COMMAND} --window" "${ICON}" 0 \
    SW_SHOWNORMAL "" "Armies, mass battles and war reports"

  SetDetailsPrint both
  DetailPrint "Getting it ready..."
  Call Compile
SectionEnd

Section Uninstall
  SetDetailsPrint none
  !insertmacro RemoveProgram
  Delete "${SHORTCUT}"
  Delete "${UNINSTALLER}"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${ENTRY}"
  SetDetailsPrint both
  DetailPrint "Marchwarden was removed. Your campaigns were kept."
SectionEnd
